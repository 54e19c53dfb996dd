"""The broken SIDH and SIKE, against the specification's affine steps computed in PARI."""

import doctest
import hashlib
import random
from functools import cache

import pytest
from cypari2 import Pari

import isogenie as iso
from isogenie.insecure import sidh, sike

SIDH, SIKE = cache(sidh.SIDH), cache(sike.SIKE)
pari = Pari()

# The two exponents, and the bytes of a public key, a private key, a ciphertext and a secret.
SETS = {
    "SIKEp434": (216, 137, 330, 374, 346, 16),
    "SIKEp503": (250, 159, 378, 434, 402, 24),
    "SIKEp610": (305, 192, 462, 524, 486, 24),
    "SIKEp751": (372, 239, 564, 644, 596, 32),
    "p736": (360, 236, 552, 631, 584, 32),
}
# The low 48 bits of the real part of x(P - Q) in Alice's and in Bob's published basis.
PUBLISHED = {
    "SIKEp434": (0x9513C5FD2516, 0xCE518A52B76C),
    "SIKEp503": (0x49550AC8CE9F, 0x11D95B2CB522),
    "SIKEp610": (0xF07FDA163FB5, 0x5F52DED74222),
    "SIKEp751": (0x3051167525BB, 0x950186A79FE3),
}


def shake(data, length):
    return hashlib.shake_256(data).digest(length)


class Specification:
    """One affine 2- or 3-isogeny at a time, with PARI's group law."""

    def __init__(self, name):
        self.scheme, self.p = SIDH(name), iso.GF(name).characteristic()
        self.i = pari.ffgen(pari(f"Mod(1, {self.p}) * (x^2 + 1)"), "i")
        self.degrees = {"alice": (2, SETS[name][0]), "bob": (3, SETS[name][1])}
        self.size = SETS[name][2] // 6

    def basis(self, party):
        return [re + im * self.i for re, im in (x.coefficients() for x in self.scheme.basis(party))]

    def encode(self, elements):
        parts = (pari("x -> x.pol")(x).polcoef(k) for x in elements for k in (0, 1))
        return b"".join(int(part).to_bytes(self.size, "little") for part in parts)

    def walk(self, party, A, basis, n, points):
        """The images of `points`, and the codomain's j-invariant and A."""
        prime, exponent = self.degrees[party]
        curve = pari.ellinit([0, A, 0, 1, 0], self.i)
        P, Q = ([x, curve.ellordinate(x)[0]] for x in basis[:2])
        Q = Q if curve.ellsub(P, Q)[0] == basis[2] else curve.ellneg(Q)
        kernels = [curve.elladd(P, curve.ellmul(Q, n))]
        while len(kernels) < exponent:
            kernels.append(curve.ellmul(kernels[-1], prime))
        xs = [*points, *(kernel[0] for kernel in kernels)]
        push = pari("(xs, t, k) -> [x * ((x * t - 1) / (x - t))^k | x <- xs]")
        for _ in range(exponent):
            t = xs[len(xs) - 1]
            A, xs = 2 - 4 * t**2 if prime == 2 else (A * t - 6 * t**2 + 6) * t, push(xs[:-1], t, prime - 1)
        return [-x if prime == 2 else x for x in xs], 256 * (A**2 - 3) ** 3 / (A**2 - 4), A


@pytest.mark.parametrize("name", ["SIKEp434", "SIKEp610"])
def test_every_byte_follows_the_specification(name):
    scheme, model, rng = SIKE(name), Specification(name), random.Random(name)
    (e2, e3, *_, length), start = SETS[name], 6 * model.i**0
    seed, m = rng.randbytes(scheme.seed_size), rng.randbytes(length)
    k3 = int.from_bytes(seed[length:], "little") % 2 ** ((3**e3).bit_length() - 1)
    images, _, A = model.walk("bob", start, model.basis("bob"), k3, model.basis("alice"))
    pk = model.encode(images)
    sk = seed[:length] + k3.to_bytes(len(seed) - length, "little") + pk
    assert scheme.keygen(seed) == (pk, sk)

    k2 = int.from_bytes(shake(m + pk, (e2 + 7) // 8), "little") % 2**e2
    c0 = model.encode(model.walk("alice", start, model.basis("alice"), k2, model.basis("bob"))[0])
    pad = shake(model.encode([model.walk("alice", A, images, k2, [])[1]]), length)
    ct = c0 + bytes(a ^ b for a, b in zip(m, pad, strict=True))
    assert scheme.encapsulate(pk, m) == (ct, shake(m + ct, length))


@pytest.mark.parametrize("name", SETS)
def test_the_bases_are_the_published_ones_and_have_full_order(name):
    E = iso.MontgomeryCurve(iso.GF(name, 2), 6)
    bases = [SIDH(name).basis(party) for party in ("alice", "bob")]
    for prime, exponent, basis in zip((2, 3), SETS[name], bases, strict=False):
        lowest = [prime ** (exponent - 1) * E.x_point(x) for x in basis]
        assert len({point.x() for point in lowest} - {None}) == 3
        assert all((prime * point).is_zero() for point in lowest)
    assert (2 ** (SETS[name][0] - 1) * E.x_point(bases[0][1])).x() == 0
    if name != "p736":
        assert tuple(basis[2].coefficients()[0] % 2**48 for basis in bases) == PUBLISHED[name]


@pytest.mark.parametrize("name", SETS)
def test_all_backends_agree(name):
    rng = random.Random(name)
    pk, sk = SIKE(name).keygen(seed := rng.randbytes(SIKE(name).seed_size))
    ct, ss = SIKE(name).encapsulate(pk, m := rng.randbytes(SIKE(name).secret_size))
    assert tuple(map(len, (pk, sk, ct, ss))) == SETS[name][2:]
    for backend in [*iso.backends(), "pmns", *(["ifma-model"] if name == "SIKEp434" else [])]:
        scheme = SIKE(name, backend)
        assert scheme.backend == backend
        assert (scheme.keygen(seed), scheme.encapsulate(pk, m)) == ((pk, sk), (ct, ss))
        assert scheme.decapsulate(sk, ct) == ss


@pytest.mark.parametrize("name", SETS)
def test_extreme_scalars_exchange(name):
    scheme = SIDH(name)
    for fill in (b"\0", b"\xff"):
        (pk_a, sk_a), (pk_b, sk_b) = (
            scheme.keygen(party, fill * len(scheme.keygen(party)[1])) for party in ("alice", "bob")
        )
        assert scheme.exchange("alice", sk_a, pk_b) == scheme.exchange(" Bob", sk_b, pk_a)


def test_an_altered_ciphertext_gives_the_rejection_value():
    scheme = SIKE("SIKEp434")
    pk, sk = scheme.keygen(bytes(range(44)))
    ct, _ = scheme.encapsulate(pk, bytes(16))
    one = (1).to_bytes(110, "little")
    flips = [ct[:k] + bytes([ct[k] ^ 1]) + ct[k + 1 :] for k in (0, 55, 120, 300, 330, 345)]
    for altered in [*flips, bytes(346), one * 3 + bytes(16), ct[:110] * 3 + ct[330:], pk + ct[330:]]:
        assert scheme.decapsulate(sk, bytearray(altered)) == shake(sk[:16] + altered, 16)


def test_bad_input_is_named():
    scheme, exchange = SIKE("sikep434"), SIDH("SIKEp434")
    pk, sk = scheme.keygen()
    ct, _ = scheme.encapsulate(pk)
    p = iso.GF("SIKEp434").characteristic().to_bytes(55, "little")
    pk_a, sk_a = exchange.keygen("alice")
    E = iso.MontgomeryCurve(iso.GF("SIKEp434", 2), 6)
    P = E.x_point(exchange.basis("alice")[0])
    dependent = b"".join(c.to_bytes(55, "little") for n in (3, 1, 2) for c in (n * P).x().coefficients())
    for message, call in [
        ("seed takes 44", lambda: scheme.keygen(b"")),
        ("message takes 16", lambda: scheme.encapsulate(pk, bytes(17))),
        ("public key takes 330", lambda: scheme.encapsulate(pk[1:])),
        ("private key takes 374", lambda: scheme.decapsulate(pk, ct)),
        ("ciphertext takes 346", lambda: scheme.decapsulate(sk, ct + b"0")),
        ("public key holds", lambda: scheme.encapsulate(pk[:275] + p)),
        ("ciphertext holds", lambda: scheme.decapsulate(sk, p + ct[55:])),
        ("private key holds", lambda: scheme.decapsulate(sk[:-55] + p, ct)),
        ("not below 2.217", lambda: scheme.decapsulate(sk[:43] + b"\2" + sk[44:], ct)),
        ("not a basis", lambda: scheme.encapsulate(bytes(330))),
        ("not a basis", lambda: scheme.encapsulate(dependent)),
        ("not a basis", lambda: scheme.encapsulate(bytes([pk[0] ^ 1]) + pk[1:])),
        ("not a basis", lambda: exchange.exchange("alice", sk_a, pk_a)),
        ("private key takes 27", lambda: exchange.exchange("alice", b"", pk)),
    ]:
        with pytest.raises(iso.InvalidKeyError, match=message):
            call()
    for message, call in [
        ("choose one of SIKEp434", lambda: SIKE("csidh-512")),
        ("choose alice or bob", lambda: exchange.keygen("eve")),
        ("must be bytes", lambda: scheme.encapsulate(pk.hex())),
        ("must be a string", lambda: SIKE(434)),
    ]:
        with pytest.raises(iso.InputError, match=message):
            call()


@pytest.mark.parametrize("module", [iso.insecure, sidh, sike])
def test_the_documentation_warns_first_and_runs(module):
    assert "broken" in module.__doc__.splitlines()[0]
    assert doctest.testmod(module).failed == 0
