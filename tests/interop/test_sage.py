"""The bridge to Sage, and Sage's values of pairings, logarithms and isogenies."""

import pytest
import sage.all__sagemath_schemes as sage

import isogenie as iso

FIELDS = {
    "prime": lambda: sage.GF(1019),
    "small": lambda: sage.GF(11**2, "z"),
    "conway": lambda: sage.GF(431**2, "z"),
    "1 mod 4": lambda: sage.GF(1009**2, "z"),
    "i": lambda: sage.GF((2**127 - 1, 2), "i", modulus=[1, 0, 1]),
    "large": lambda: sage.GF((2**255 - 19, 2), "z"),
}


@pytest.fixture(params=FIELDS)
def K(request):
    sage.set_random_seed(1)
    return FIELDS[request.param]()


def test_elements_keep_their_arithmetic(K):
    a, b = K.random_element(), K.gen()
    x, y = iso.from_sage((a, b))
    assert x.parent() == iso.from_sage(K) and x.parent().order() == K.order()
    assert iso.from_sage([a * b, a + b, a**5]) == [x * y, x + y, x**5]
    assert iso.to_sage([x, y, x * y], K) == [a, b, a * b]
    assert iso.from_sage(iso.to_sage(x)) == x
    assert iso.from_sage(a, iso.GF(K.characteristic(), K.degree(), **own(x), backend="portable")) == x
    if K.degree() == 2:
        assert iso.to_sage(x.parent().gen()) == iso.to_sage(x.parent()).gen()


def own(x):
    return {"nonresidue": int(x.parent().gen() ** 2)} if x.parent().degree() == 2 else {}


@pytest.mark.parametrize("change", [(1, 0, 0, 0), (3, 5, 0, 0), (2, 3, 5, 7)])
def test_weierstrass_models(K, change):
    E = sage.EllipticCurve(K, [0, K.gen() + 3, 0, 1, 0]).change_weierstrass_model(change)
    P, Q = E.random_point(), E.random_point()
    curve, R, S, zero = iso.from_sage([E, P, Q, E(0)])
    assert curve.j_invariant() == iso.from_sage(E.j_invariant()) and zero == curve.zero()
    assert iso.from_sage(5 * P - Q) == 5 * R - S
    assert iso.to_sage([R + S, zero], E) == [P + Q, E(0)]
    assert iso.to_sage(curve, K).is_isomorphic(E)
    assert iso.from_sage(iso.to_sage(R)) == R
    if change == (1, 0, 0, 0):
        assert iso.to_sage(curve, K) == E and iso.to_sage(R, K) == P


@pytest.mark.parametrize(
    ("p", "N"), [(431, 16), (431, 27), (2**13 * 3**7 - 1, 2**5 * 3**3), (2**61 - 1, 2**10)]
)
def test_values_are_sages(p, N):
    E = iso.MontgomeryCurve(iso.GF(p, 2), 6)
    (P, Q), R = E.torsion_basis(N), E.random_point(N)
    curve, sP, sQ, sR = iso.to_sage([E, P, Q, R])
    assert iso.to_sage(P.weil_pairing(Q, N)) == sP.weil_pairing(sQ, N)
    assert iso.to_sage(P.tate_pairing(R, N, 2)) == sP.tate_pairing(sR, N, 2)
    assert iso.from_sage(5 * sP + 7 * sQ).log((P, Q), N) == (5, 7)
    phi, psi = E.isogeny(P, N), curve.isogeny(sP, algorithm="factored")
    candidates = psi.codomain().isomorphisms(iso.to_sage(phi.codomain()))
    [match] = [f for f in candidates if [f(psi(sR)), f(psi(sQ))] == iso.to_sage(phi.map([R, Q]))]
    S = phi.codomain().random_point(1)
    assert iso.to_sage(phi.dual()(S)) == psi.dual()((~match)(iso.to_sage(S)))


def test_integers_stand_for_ints():
    n = sage.Integer
    E = iso.MontgomeryCurve(iso.GF(n(431), n(2)), n(6))
    P, Q = E.torsion_basis(n(27))
    assert (n(5) * P + Q * n(-1)).log((P, Q), n(27)) == (5, 26)
    assert n(3) * E.A ** n(2) + n(1) == 109 and E.isogeny(P, n(27)).degree() == 27
    assert iso.from_sage(n(2) ** 100) == 2**100


def test_elements_mix_and_compare_or_are_refused():
    K, theirs = iso.GF(83, 2), sage.GF(83**2, "i", modulus=[1, 0, 1])
    z, same = K((5, 2)), theirs([5, 2])
    assert z == same and same == z and z != same + 1 and z + same == same + z == 2 * z == K(2 * same)
    assert K(5) == sage.GF(83)(5) in {K(5)} and iso.GF(83)(5) != same and K(5) != sage.GF(101)(5)
    assert z * (sage.QQ(1) / 2) == z / 2 and K(42) == sage.QQ(1) / 2
    for stranger in sage.GF(101)(5), sage.Zmod(15)(2), sage.GF(83**2, "z").gen():
        for call in (z.__add__, K, lambda x: K((x, 1)), lambda x: x * z):
            pytest.raises(iso.MismatchError, call, stranger)
    pytest.raises(iso.MismatchError, z.__eq__, sage.GF(83**2, "z").gen())
    pytest.raises(iso.InputTypeError, K.__eq__, theirs)
    P = iso.MontgomeryCurve(K, 0)(2, 33)
    for ours, other in [(x, iso.to_sage(x)) for x in (P, P.curve())] + [(P.x_point(), iso.to_sage(P))]:
        for left, right in (ours, other), (other, ours):
            with pytest.raises(iso.InputTypeError, match="from_sage"):
                _ = left == right


@pytest.mark.parametrize(("p", "degree"), [(83, 1), (2**127 - 1, 1), (83, 2), (431, 2), (2**127 - 1, 2)])
def test_all_lifts_and_roots_come_in_sages_order(p, degree):
    E = iso.MontgomeryCurve(iso.GF(p, degree), 6)
    for x in (E.random_point(seed).x() + seed % 2 for seed in range(20)):
        assert iso.to_sage(E.lift_x(x, all=True)) == iso.to_sage(E).lift_x(iso.to_sage(x), all=True)
        assert iso.to_sage(x.sqrt(all=True)) == sorted(iso.to_sage(x).sqrt(extend=False, all=True))


def test_refusals():
    E = sage.EllipticCurve(sage.GF(83), [0, 6, 0, 1, 0])
    other = iso.MontgomeryCurve(iso.GF(83), 0)
    for error, call in [
        (iso.InputError, lambda: iso.from_sage(sage.QQ["x"].gen())),
        (iso.InputTypeError, lambda: iso.from_sage(sage.QQ.coerce_map_from(sage.ZZ))),
        (iso.InputTypeError, lambda: iso.from_sage(E, exact="no")),
        (iso.NotPrimeError, lambda: iso.from_sage(sage.GF(4, "z"))),
        (iso.InputError, lambda: iso.from_sage(sage.EllipticCurve([0, 1]))),
        (iso.InputTypeError, lambda: iso.from_sage(sage.QQ(1) / 2)),
        (iso.InputError, lambda: iso.from_sage(sage.Zmod(15)(2))),
        (iso.MismatchError, lambda: iso.from_sage(E, iso.GF(79))),
        (iso.MismatchError, lambda: iso.to_sage(other(0, 0), E)),
        (iso.InputTypeError, lambda: iso.to_sage(other.x_point(3))),
        (iso.MismatchError, lambda: iso.GF(11, 2)(sage.GF(11**2, "z").gen())),
    ]:
        with pytest.raises(error):
            call()
