"""CSIDH against PARI's isogenies and point counts."""

import array
import math
import random
from functools import cache

import cypari2
import pytest

import isogenie as iso
from isogenie.csidh import CSIDH
from isogenie.ctidh import CTIDH

pari = cypari2.Pari()
pari_step = pari("""(p, A, l) ->
    my(E = ellinit([0, A, 0, 1, 0], p), K = [0], F, r, s);
    until(K != [0], K = ellmul(E, random(E), (p + 1) / l));
    F = ellinit(ellisogeny(E, K, 1));
    foreach(polrootsmod('x^3 + F.a2 * 'x^2 + F.a4 * 'x + F.a6, p), r,
        s = 3 * r^2 + 2 * F.a2 * r + F.a4;
        if(issquare(s), return(lift((3 * r + F.a2) / s^((p + 1) / 4)))))""")
SMALL_PRIMES = [int(prime) for prime in pari.primes(40)[1:]]


@cache
def oracle(p, primes, A, exponents):
    """The twist of A is -A, which turns a negative step into a positive one."""
    for prime, exponent in zip(primes, exponents, strict=True):
        sign = -1 if exponent < 0 else 1
        for _ in range(abs(exponent)):
            A = sign * int(pari_step(p, sign * A % p, prime)) % p
    return A


def cofactor(primes):
    """The first that gives p = 3 mod 8."""
    candidates = (c for c in range(4, 10**5, 8) if math.gcd(c, math.prod(primes)) == 1)
    return next(c for c in candidates if pari.ispseudoprime(c * math.prod(primes) - 1))


@pytest.mark.parametrize("backend", [*iso.backends(), "ifma-model"])
@pytest.mark.parametrize(
    "primes", [[3], [3, 5], [3, 5, 7], [5, 11, 1009], SMALL_PRIMES[:9], SMALL_PRIMES[:24]]
)
def test_every_action_is_paris(primes, backend):
    rng, A = random.Random(len(primes)), 0
    for style in ("dummy-free", "oayt", "mcr"):
        bounds = [rng.randrange(4) for _ in primes]
        scheme = CSIDH(primes, backend, cofactor=cofactor(primes), style=style, bounds=bounds)
        key = scheme.generate(rng.randbytes)
        curve = scheme.public_key(A.to_bytes((scheme.p.bit_length() + 7) // 8, "little")) if A else None
        want = oracle(scheme.p, tuple(primes), A, tuple(key.exponents()))
        assert want == (key.act(curve) if A else key.public_key()).A
        assert scheme.act_vartime(A, key.exponents()) == want
        A = want


@pytest.mark.parametrize(
    ("primes", "c"),
    [([3], 4), ([3, 5], 4), ([3, 5, 7], 4), ([3], 8), ([3, 5, 17], 4), ([3, 7, 13], 4), ([3, 5, 11], 8)],
)
def test_validation_accepts_exactly_the_supersingular_curves(primes, c):
    scheme = CSIDH(primes, cofactor=c)
    p, zeros = scheme.p, [0] * len(primes)
    for A in set(range(p)) - {2, p - 2}:
        if pari.ellinit([0, A, 0, 1, 0], p).ellap() == 0:
            assert scheme.act_vartime(A, zeros) == A
        else:
            with pytest.raises(iso.InvalidKeyError, match="not supersingular"):
                scheme.act_vartime(A, zeros)


def test_a_cofactor_that_repeats_primes_and_is_a_multiple_of_8():
    scheme = CSIDH([3, 5, 7], cofactor=next(c for c in range(120, 10**4, 120) if pari.isprime(105 * c - 1)))
    there = scheme.act_vartime(0, [2, -3, 1])
    assert there != 0 and scheme.act_vartime(there, [-2, 3, -1]) == 0


def test_the_class_number_brings_a_prime_back():
    scheme = CSIDH([3, 5, 7])
    assert scheme.act_vartime(158, [0, int(pari.qfbclassno(-4 * 419)), 0]) == 158


def test_ctidh_is_the_same_action():
    key = CTIDH("ctidh-512").generate(random.Random(5).randbytes)
    scheme = CSIDH("csidh-512")
    A = scheme.act_vartime(0, array.array("b", bytes(key)))
    assert bytes(key.public_key()) == (A * 2**512 % scheme.p).to_bytes(64, "little")


def test_threads_change_nothing():
    bounds = [1] * 6 + [0] * 225
    key = CSIDH("sqale-2048", bounds=bounds, threads=3).generate(random.Random(2).randbytes)
    assert CSIDH("sqale-2048").act_vartime(0, key.exponents()) == key.public_key().A


@pytest.mark.parametrize(
    ("name", "bits"), [("csidh-512", 220), ("csidh-1024", 220), ("sqale-2048", 220), ("sqale-4096", 220)]
)
def test_published_bounds_give_their_key_spaces(name, bits):
    for style, width in (("dummy-free", 1), ("oayt", 2), ("mcr", 1)):
        bounds = CSIDH(name, style=style).bounds
        assert bits <= sum(math.log2(width * m + 1) for m in bounds) <= bits + 1


@pytest.mark.parametrize(
    ("style", "allowed"),
    [("Dummy_Free", {-3, -1, 1, 3}), ("oayt", set(range(-3, 4))), ("mcr", set(range(4)))],
)
def test_a_style_allows_exactly_its_exponents(style, allowed):
    scheme, rng = CSIDH([3, 5, 7], style=style, bounds=3), random.Random(3)
    assert {e for _ in range(50) for e in scheme.generate(rng.randbytes).exponents()} == allowed
    for e in [*range(-5, 6), 127, -128, 259, -(2**31), 2**31 - 1]:
        if e in allowed:
            assert scheme.private_key(bytes(scheme.private_key([1, e, 1]))).exponents() == [1, e, 1]
        else:
            with pytest.raises(
                iso.InvalidKeyError, match="parity" if abs(e) < 3 and style != "mcr" else "bounds"
            ):
                scheme.private_key([1, e, 1])


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: CSIDH([]), "empty"),
        (lambda: CSIDH([3, 9]), "9 is not an odd prime"),
        (lambda: CSIDH([2, 3]), "2 is not an odd prime"),
        (lambda: CSIDH([5, 3]), "ascending"),
        (lambda: CSIDH([3, 3]), "distinct"),
        (lambda: CSIDH([7]), "composite"),
        (lambda: CSIDH([3], cofactor=6), "multiple of 4"),
        (lambda: CSIDH([3], cofactor=-4), "multiple of 4"),
        (lambda: CSIDH(range(3, 10**5, 2)), "limit of 16384"),
        (lambda: CSIDH("sikep434"), "unknown parameter set"),
        (lambda: CSIDH([3], style="fast"), "unknown style"),
        (lambda: CSIDH([3], bounds=[1, 1]), "2 bounds"),
        (lambda: CSIDH([3], bounds=128), "at most 127"),
        (lambda: CSIDH([3], threads=0), "threads"),
        (lambda: CSIDH([3]).generate(), "give bounds"),
        (lambda: CSIDH([3]).act_vartime(0, [1, 1]), "2 exponents"),
        (lambda: CSIDH([3]).act_vartime(0, [2**31]), "2\\^31"),
        (lambda: CSIDH([3]).act_vartime(0, [1.0]), "must be an integer"),
        (lambda: CSIDH([3]).act_vartime(2, [1]), "singular"),
        (lambda: CSIDH([3]).public_key(b"\0"), "base curve"),
        (
            lambda: CSIDH([3], bounds=1).generate().act(CSIDH([3, 5], bounds=1).generate().public_key()),
            "belongs",
        ),
    ],
)
def test_refusals(action, cause):
    with pytest.raises(iso.IsogenieError, match=cause):
        action()


def test_a_long_action_can_be_stopped():
    def stop(fraction):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        CSIDH([3, 5, 7]).act_vartime(0, [2**31 - 1, 0, -(2**31)], progress=stop)
