"""Isogenies of smooth degree against PARI, and their strategies and the three-point ladder."""

import math
import random
from itertools import count, islice

import pytest
from cypari2 import Pari

import isogenie as iso

pari = Pari()
pari.allocatemem(1 << 27, silent=True)

# The quotient by the point K of order n, one prime at a time, and the images of some points.
quotient = pari("""(E, K, n, points) ->
    while(n > 1,
        my(l = factor(n)[1, 1], [F, f] = ellisogeny(E, ellmul(E, K, n / l)));
        n /= l; E = ellinit(F); K = ellisogenyapply(f, K); points = [ellisogenyapply(f, P) | P <- points]);
    [E, points]""")
webers = pari("(E, points) -> [(P[1] + E.b2 / 12) * 18 * E.c4 / E.c6 | P <- points]")


def coefficients(x):
    return tuple(int(pari("x -> x.pol")(x).polcoef(k)) for k in (0, 1))


def weber(E, x):
    """x·a/b on y² = x³ + ax + b, which no isomorphism changes."""
    A = E.A
    return (x + A / 3) * (1 - A * A / 3) / (2 * A**3 / 27 - A / 3)


@pytest.mark.parametrize("degree", [2, 4, 8, 9, 2 * 3**5, 2**9 * 3, 2**40, 3**24, 2**39 * 3**24])
def test_chains_over_fp2_agree_with_pari(degree):
    p = next(n for c in range(1, 99) if pari.isprime(n := c * 2**40 * 3**24 - 1))
    check_against_pari(p, degree, [*iso.backends(), "ifma-model", "pmns"])


@pytest.mark.parametrize(
    "degree", [5**3 * 7, 4 * 31 * 37**2, 2 * 5 * 37 * 101, 8 * 5**3 * 7 * 31 * 37**2 * 101]
)
def test_larger_primes_agree_with_pari(degree):
    p = next(n for c in range(1, 99) if pari.isprime(n := c * 8 * 5**3 * 7 * 31 * 37**2 * 101 - 1))
    check_against_pari(p, degree, [*iso.backends(), "ifma-model"])


def check_against_pari(p, degree, backends):
    """Kernels on y² = x³ + 6x² + x: any two, and for an even degree two above (0, 0)."""
    pari.setrand(degree % 1000 + 1)
    theirs = pari.ellinit([0, 6, 0, 1, 0], pari.ffgen(pari(f"Mod(1, {p}) * (x^2 + 1)"), "i"))
    multiples = (theirs.ellmul(theirs.random(), (p + 1) // degree) for _ in count())
    kernels = (point for point in multiples if theirs.ellorder(point, degree) == degree)
    above_origin = (point for point in kernels if theirs.ellmul(point, degree // 2) == [0, 0])
    points = [theirs.random() for _ in range(10)]
    for kernel in [*islice(kernels, 2), *islice(above_origin, 0 if degree % 2 else 2)]:
        codomain, images = quotient(theirs, kernel, degree, points)
        for backend in backends:
            E = iso.MontgomeryCurve(K := iso.GF(p, 2, backend=backend), 6)
            ours = [E.x_point(coefficients(point[0])) for point in [kernel, *points]]
            phi = E.isogeny(ours[0], degree, ours[1:])
            assert phi.codomain().j_invariant() == K(coefficients(codomain.j()))
            assert phi.map(ours)[1:] == list(phi.images) and phi(ours[0]).is_zero() and not phi.is_twisted()
            assert math.prod(step for step, _ in phi.steps()) == degree
            if codomain.j() not in (0, 1728):
                expected = [K(coefficients(x)) for x in webers(codomain, images)]
                assert [weber(phi.codomain(), image.x()) for image in phi.images] == expected


@pytest.mark.parametrize("p", [43, 53])
def test_the_codomain_has_as_many_points_unless_it_is_twisted(p):
    F, seen = iso.GF(p), set()
    for A in set(range(p)) - {2, p - 2}:
        E, trace = iso.MontgomeryCurve(F, A), pari.ellinit([0, A, 0, 1, 0], p).ellap()
        for kernel in map(E.x_point, range(p)):
            degree = next(n for n in range(1, 2 * p) if (n * kernel).is_zero())
            phi = E.isogeny(kernel, degree)
            if isinstance(phi.codomain(), iso.EllipticCurve):
                seen.add("none")
                continue
            seen.add(phi.is_twisted())
            found = pari.ellinit([0, int(phi.codomain().A), 0, 1, 0], p).ellap()
            assert found == (-trace if phi.is_twisted() else trace)
    assert seen == {False, "none" if p % 4 == 3 else True}


def test_a_strategy_is_a_tree_over_its_steps():
    K = iso.GF("SIKEp434", 2)
    strategy = iso.plan(K, "2^215 * 3^5", points=3).strategy
    assert strategy.degrees == [4] * 107 + [2] + [3] * 5
    assert strategy.optimal and len(strategy.splits) == 112 and strategy.max_pending < 20
    parents, children = map(set, zip(*strategy.edges, strict=True))
    assert parents - children == {(0, 113)} and children - parents == {(k, k + 1) for k in range(113)}
    assert "4^107 * 2 * 3^5" in repr(strategy) and str(strategy).count("\nisogeny") == 113
    assert iso.plan(K, "2^215 * 3^5").strategy.cycles < strategy.cycles
    E = iso.MontgomeryCurve(iso.GF(83), 0)
    assert E.isogeny(12 * E.x_point(2), 7).strategy() is None
    assert E.isogeny(E.x_point(1), 4).strategy().degrees == [4]
    for error, degree in [(iso.InputError, 0), (iso.KernelError, 2**900), (iso.LimitError, 2**61 - 1)]:
        with pytest.raises(error):
            iso.plan(K, degree)


def test_the_ladder_adds_any_multiple():
    E, rng = iso.MontgomeryCurve(iso.GF("2^127 - 1", 2), 6), random.Random(1)
    Q = E.x_point((3, 1))
    for n in [0, 1, -1, -2, 2**64, -(2**64), rng.getrandbits(300), -rng.getrandbits(300)]:
        a, b = rng.getrandbits(99), rng.getrandbits(99)
        assert E.three_point_ladder(a * Q, b * Q, (a - b) * Q, n) == (a + n * b) * Q
        assert E.three_point_ladder(a * Q, b * Q, (a - b) * Q, n, bits=333) == (a + n * b) * Q
    with pytest.raises(iso.InputError, match="not the difference"):
        E.three_point_ladder(5 * Q, Q, 3 * Q, 1)
    with pytest.raises(iso.InputError, match="more than 3 bits"):
        E.three_point_ladder(5 * Q, Q, 4 * Q, 8, bits=3)
    with pytest.raises(iso.LimitError):
        E.three_point_ladder(5 * Q, Q, 4 * Q, 8, bits=2**40)


def test_progress_rises_and_an_exception_stops_the_chain():
    E, fractions = iso.MontgomeryCurve(iso.GF("csidh-512"), 0), []
    order = E.base_field().characteristic() + 1
    degree = 3 * 5 * 41 * 43 * 587
    kernel = order // degree * E.x_point(12)
    E.isogeny(kernel, degree, progress=fractions.append)
    assert len(fractions) >= 3 and fractions == sorted(fractions) and 0 < fractions[0] < fractions[-1] < 1
    with pytest.raises(ZeroDivisionError):
        E.isogeny(kernel, degree, progress=lambda _: 1 / 0)
