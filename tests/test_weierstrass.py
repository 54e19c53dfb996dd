"""Weierstrass curves, their models and their group law, against PARI."""

import random

import pytest
from oracle import pari
from random_curves import LARGE_FIELDS, SMALL_FIELDS, Pari, all_points, field, random_curves, random_element

import isogenie as iso


@pytest.mark.parametrize(("p", "degree"), [(3, 1), (5, 1), (7, 1), (13, 1), (3, 2)])
def test_every_sum_and_multiple(p, degree):
    for E in random_curves(field(p, degree), 7):
        oracle = Pari(E)
        points = all_points(E)
        assert len(set(points)) == pari.ellcard(oracle.curve)
        for P in points:
            for Q in points:
                assert oracle.point(P + Q) == pari.elladd(oracle.curve, oracle.point(P), oracle.point(Q))
                assert P + Q - Q == P
            for n in range(-2, len(points) + 2):
                assert oracle.point(n * P) == pari.ellmul(oracle.curve, oracle.point(P), n)
                assert n * P.x_point() == (n * P).x_point()


@pytest.mark.parametrize(("p", "degree"), [*SMALL_FIELDS, *LARGE_FIELDS, (2**255 - 19, 1), (2**127 - 1, 2)])
def test_invariants_and_models(p, degree):
    K = field(p, degree)
    rng = random.Random(p)
    for seed, E in enumerate(random_curves(K, 7)):
        oracle = Pari(E)
        invariants = [*E.b_invariants(), *E.c_invariants(), E.discriminant(), E.j_invariant()]
        assert [oracle.element(x) for x in invariants] == list(oracle.curve[5:13])
        P = E.random_point(seed)
        n = rng.getrandbits(100)
        assert oracle.point(n * P) == pari.ellmul(oracle.curve, oracle.point(P), n)
        urst = [random_element(K, rng) or K(1) for _ in range(4)]
        changed = pari.ellchangecurve(oracle.curve, [oracle.element(x) for x in urst])
        assert [oracle.element(a) for a in E.change_weierstrass_model(urst).a_invariants()] == list(
            changed[:5]
        )
        assert iso.EllipticCurve(j=E.j_invariant()).j_invariant() == E.j_invariant()
        if p > 3:
            short = E.short_weierstrass_model()
            assert short.a_invariants()[:3] == (0, 0, 0) and short.j_invariant() == E.j_invariant()
        if K.order() < 2**32:
            assert (
                pari.ellcard(oracle.curve) + pari.ellcard(Pari(E.quadratic_twist()).curve)
                == 2 * K.order() + 2
            )


@pytest.mark.parametrize("kind", [iso.MontgomeryCurve, lambda K, A: iso.EllipticCurve(K, [0, A, 0, 1, 0])])
def test_sages_habits(kind):
    E = kind(iso.GF(83), 0)
    P = E(2, 33)
    assert E(0) == E([0, 1, 0]) == E.zero() and E([2, 33]) == E((4, 66, 2)) == E(4, 66, 2) == E(P) == P
    assert (P[0], P[1], P[-1], P[:2], list(E(0))) == (2, 33, 1, (2, 33), [0, 1, 0])
    assert P in E and 0 in E and (2, 33) in E and P.x_point() in E and E.is_x_coord(2)
    assert not any(x in E for x in [(2, 34), E.x_point(-2), "P", None, kind(iso.GF(83), 1).random_point(1)])
    assert P.x_point().lift() == E.lift_x(2) and E.x_point(None).lift() == 0
    assert kind(iso.GF(83, 2), 0)(P) == P
    assert (E.a1(), E.a2(), E.a3(), E.a4(), E.a6()) == E.a_invariants() == (0, 0, 0, 1, 0)
    pytest.raises(iso.NotOnCurveError, E.x_point(-2).lift)


def test_both_classes_of_one_curve_mix():
    M = iso.MontgomeryCurve(iso.GF(83), 6)
    E = iso.EllipticCurve(M.a_invariants())
    P = M.random_point(1)
    Q = E.random_point(1)
    assert M in {E} and P in {Q} and Q.x_point() in {P} and P + Q == Q + P == 2 * P != Q
    assert isinstance(P + Q, iso.Point) and isinstance(Q + P, iso.EllipticPoint)


def test_printing():
    K = iso.GF(83, 2)
    text = "y^2 + x*y + (i + 2)*y = x^3 + 3*i*x + 1 over GF(83^2)"
    assert repr(iso.EllipticCurve(K, [1, 0, (2, 1), (0, 3), 1])) == text


def test_a_curve_with_one_point_has_a_random_point():
    assert iso.EllipticCurve(iso.GF(3), [-1, -1]).random_point() == 0


F = iso.GF(103)
E = iso.EllipticCurve(F, [18, 11])


@pytest.mark.parametrize(
    ("action", "error", "cause"),
    [
        (lambda: iso.EllipticCurve(F, [-3, 2]), iso.SingularCurveError, "discriminant"),
        (lambda: iso.EllipticCurve(F, [0, 2, 0, 1, 0]), iso.SingularCurveError, "discriminant"),
        (lambda: iso.EllipticCurve(F, [1, 2, 3]), iso.InputError, "not 3"),
        (lambda: iso.EllipticCurve(F, "11"), iso.InputTypeError, "list"),
        (lambda: iso.EllipticCurve([1, 2]), iso.InputError, "needs a field"),
        (lambda: iso.EllipticCurve(F), iso.InputError, "coefficients or j"),
        (lambda: iso.EllipticCurve(F, [1, iso.GF(7)(1)]), iso.MismatchError, "different fields"),
        (lambda: E(49, 36), iso.NotOnCurveError, "not on the curve"),
        (lambda: E(0, 0, 0), iso.NotOnCurveError, "not on the curve"),
        (lambda: E(49), iso.InputTypeError, "coordinates"),
        (lambda: E([49]), iso.InputError, "not 1"),
        (lambda: E(49, 35) + iso.MontgomeryCurve(F, 0)(0, 0), iso.MismatchError, "another curve"),
        (lambda: E.quadratic_twist(0), iso.InputError, "zero"),
        (lambda: E.change_weierstrass_model(0, 1, 2, 3), iso.InputError, "zero"),
        (lambda: E.change_weierstrass_model(1, 2), iso.InputError, "four"),
        (
            lambda: iso.EllipticCurve(j=iso.GF(3)(1)).short_weierstrass_model(),
            iso.InputError,
            "characteristic 3",
        ),
    ],
)
def test_bad_input_is_named(action, error, cause):
    with pytest.raises(error, match=cause):
        action()
