"""Division polynomials, division points and base changes, against PARI and against a search."""

import random

import pytest
from oracle import pari
from random_curves import LARGE_FIELDS, SMALL_FIELDS, Pari, field, random_curves, random_element

import isogenie as iso


@pytest.mark.parametrize(("p", "degree"), [(3, 1), (5, 1), (1009, 1), (3, 2), (7, 3), (2**127 - 1, 2)])
def test_division_polynomials(p, degree):
    K = field(p, degree)
    x = random_element(K, random.Random(p))
    for E in random_curves(K, 3):
        oracle = Pari(E)
        for n in range(1, 14):
            f = E.division_polynomial(n)
            assert pari.Polrev([oracle.element(c) for c in f.list()]) == pari.elldivpol(oracle.curve, n)
            assert E.division_polynomial(n, x) == f(x)
            assert f == E.division_polynomial(n, two_torsion_multiplicity=0) * E.division_polynomial(
                2 - n % 2
            )


def test_a_division_polynomial_of_a_huge_index_at_a_point():
    P = iso.EllipticCurve(iso.GF(2**31 - 1), [3, 5]).random_point(1)
    n = 2**30 * P.order()
    assert P.curve().division_polynomial(n, P.x()) == 0 != P.curve().division_polynomial(n + 1, P.x())


@pytest.mark.parametrize(("p", "degree"), [(3, 1), (5, 1), (13, 1), (37, 1), (3, 2), (7, 2), (3, 3)])
def test_division_points_of_tiny_curves(p, degree):
    rng = random.Random(p)
    for E in random_curves(field(p, degree), 7):
        points = E.points()
        for n in 1, 2, -3, 4, 5, 6, 8, 36, E.order(), 2**70 + 1:
            multiples = [n * Q for Q in points]
            for P in E(0), rng.choice(points), rng.choice(multiples):
                assert P.division_points(n) == [Q for Q, R in zip(points, multiples, strict=True) if R == P]


def test_division_points_with_and_without_the_order():
    E = iso.MontgomeryCurve(iso.GF(2**255 - 19), 486662)
    P = E.random_point(1)
    found = (60 * P).division_points(60)
    assert P in found and len(found) == 4 and all(60 * Q == 60 * P for Q in found)
    pytest.raises(iso.UnknownOrderError, P.division_points, 1009)
    E.set_order(8 * (2**252 + 27742317777372353535851937790883648493))
    assert (60 * P).division_points(60) == found and (1009 * P).division_points(1009) == [P]


@pytest.mark.parametrize(("p", "degree"), SMALL_FIELDS[::2] + LARGE_FIELDS[:1])
def test_base_changes(p, degree):
    K = field(p, degree)
    L, first = K.extension(2, map=True)
    M, second = L.extension(3, map=True)
    for seed, E in enumerate(random_curves(K, 4)):
        middle = E.change_ring(first)
        top = middle.change_ring(second)
        P = E.random_point(seed)
        assert top.a_invariants() == tuple(second(first(a)) for a in E.a_invariants())
        assert top(P) == top(middle(P)) == P.change_ring(first).change_ring(second)
        assert E(2 * top(P)) == 2 * P and top(P).order() == P.order()
        assert middle.order() == pari.ellcard(Pari(middle).curve) and E.base_extend(M).order() == top.order()
        assert top.order() == E.order(extension_degree=6) and top.order() * top.random_point(seed) == 0
        assert top.gens()[0] not in E


def test_an_ordinary_curve_is_counted_over_a_large_extension():
    K = iso.GF(431, 2)
    E = iso.MontgomeryCurve(K, (3, 4)).change_ring(K.extension(6))
    assert isinstance(E, iso.MontgomeryCurve) and not E.is_supersingular()
    assert E.order() > 2**100 and E.order() * E.random_point(1) == 0


def test_a_pairing_of_embedding_degree_12():
    # The curve of Barreto and Naehrig for u = 1.
    p = 103
    r = 97
    E = next(E for b in range(1, p) if (E := iso.EllipticCurve(iso.GF(p), [0, b])).order() == r)
    large = E.change_ring(iso.GF(p, 12))
    P = large(E.random_point(1))
    Q = large.torsion_basis(r)[1]
    oracle = Pari(large)
    assert oracle.element(P.tate_pairing(Q, r, 12)) == oracle.tate(P, Q, r) != 1
    assert oracle.element(P.weil_pairing(Q, r)) == oracle.weil(P, Q, r) != 1


E = iso.MontgomeryCurve(iso.GF(2**61 - 1, 2), 0)


@pytest.mark.parametrize(
    ("action", "error", "cause"),
    [
        (lambda: E.division_polynomial(0), iso.InputError, "positive"),
        (lambda: E.division_polynomial(2049), iso.LimitError, "2048"),
        (lambda: E.division_polynomial(4, two_torsion_multiplicity=1), iso.InputError, "0 or 2"),
        (lambda: E(0).division_points(0), iso.InputError, "not be 0"),
        (lambda: E(0).division_points(2**11), iso.LimitError, "2\\^20"),
        (lambda: E.change_ring(4), iso.InputTypeError, "embedding"),
        (lambda: E.change_ring(iso.GF(7, 4)), iso.IsogenieError, "GF"),
        (lambda: E.change_ring(iso.GF(7).extension(2, map=True)[1]), iso.MismatchError, "different fields"),
    ],
)
def test_bad_input_is_named(action, error, cause):
    with pytest.raises(error, match=cause):
        action()
