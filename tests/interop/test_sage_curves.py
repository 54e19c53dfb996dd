"""Weierstrass curves have Sage's models, lists and values."""

import pytest
import sage.all__sagemath_schemes as sage

import isogenie as iso


def same(ours, theirs):
    return [list(item) for item in ours] == [list(item) for item in theirs]


@pytest.fixture(params=[(3, 1), (13, 1), (83, 1), (3, 2), (11, 2), (263, 2)], ids=str)
def curves(request):
    """Pairs of one curve as ours and as Sage's."""
    K = iso.GF(*request.param)
    theirs = iso.to_sage(K)
    sage.set_random_seed(1)
    pairs = []
    for shape in ["*****", "000**", "0000*", "000*0", "00***"] * 3:
        coefficients = [theirs.random_element() if c == "*" else theirs(0) for c in shape]
        try:
            pairs.append((iso.EllipticCurve(K, coefficients), sage.EllipticCurve(theirs, coefficients)))
        except iso.SingularCurveError:
            pytest.raises(ArithmeticError, sage.EllipticCurve, theirs, coefficients)
    return pairs


def test_models(curves):
    for E, S in curves:
        assert E.quadratic_twist(2).a_invariants() == S.quadratic_twist(2).a_invariants()
        assert (
            iso.EllipticCurve(j=E.j_invariant()).a_invariants()
            == sage.EllipticCurve(j=S.j_invariant()).ainvs()
        )
        if E.base_field().characteristic() > 3 or E.is_supersingular():
            assert E.short_weierstrass_model().a_invariants() == S.short_weierstrass_model().a_invariants()


def test_points_and_pairings(curves):
    for E, S in curves:
        assert E.order() == S.order()
        assert E.order() > 200 or same(E.points(), S.points())
        P = S.random_point()
        Q = S.random_point()
        assert P.is_zero() or same([E.lift_x(P[0])], [S.lift_x(P[0])])
        assert E(P).weil_pairing(E(Q), n=S.order()) == P.weil_pairing(Q, n=S.order())


def test_division(curves):
    for E, S in curves[:5]:
        P = 2 * S.random_point()
        for n in 2, 3, 6:
            assert E.division_polynomial(n).list() == S.division_polynomial(n).list()
            assert same(E(P).division_points(n), P.division_points(n))
