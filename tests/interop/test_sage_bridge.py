"""General fields, polynomials, Weierstrass curves and maps across the bridge, and Sage's habits."""

import pytest
import sage.all__sagemath_schemes as sage
from sage.repl.preparse import preparse

import isogenie as iso

FIELDS = [(3, 1), (13, 1), (3, 2), (11, 2), (13, 2), (5, 3), (257, 3)]


@pytest.fixture(params=FIELDS, ids=str)
def K(request):
    sage.set_random_seed(1)
    return sage.GF(request.param, "a")


@pytest.fixture(params=[False, True], ids=["fastest", "exact"])
def here(request):
    return lambda value: iso.from_sage(value, exact=request.param)


def curves(K):
    """A long form, and one with many automorphisms."""
    while True:
        try:
            long = sage.EllipticCurve(K, [K.random_element() for _ in range(5)])
        except ArithmeticError:
            continue
        return [long, sage.EllipticCurve(K, [-1, 0])]


def test_fields_embeddings_and_polynomials(K, here):
    L, embed = K.extension(2, "b", map=True)
    z = K.random_element()
    f = K["T"].random_element(4)
    assert here(embed)(here(z)) == here(embed(z))
    assert iso.to_sage(here(embed), (K, L))(z) == embed(z)
    assert iso.to_sage(here(embed))(iso.to_sage(here(z))) == iso.to_sage(here(embed(z)))
    assert here(f)(here(z)) == here(f(z)) and here(f.parent()).variable_name() == "T"
    assert iso.to_sage(here([f, f.parent(), K, z]), K) == [f, f.parent(), K, z]
    if K.degree() > 1:
        assert here(K.frobenius_endomorphism())(here(z)) == here(z).frobenius()


def test_exact_objects_print_as_in_sage(K):
    z = K.random_element()
    f = K["x"].random_element(3)
    assert repr(iso.from_sage([z, f], exact=True)) == repr([z, f])
    other = iso.GF(K.characteristic(), K.degree())
    assert iso.from_sage(z * K.gen(), other) == iso.from_sage(z, other) * iso.from_sage(K.gen(), other)
    assert iso.to_sage(iso.from_sage(z, other), K) == z


def test_maps_from_sage(K, here):
    for E in curves(K):
        P = E.random_point()
        P *= P.order() // sage.gcd(P.order(), 2 * 2 * 3 * 5 * 7)
        phi = E.isogeny(P, algorithm="factored")
        change = E.isomorphism(2, 1, 1, K.gen())
        last = phi.codomain().automorphisms()[-1]
        pi = E.frobenius_isogeny()
        maps = [phi, last * E.isogeny(P) * ~change, change, pi, E.scalar_multiplication(-3), phi + last * phi]
        for f in maps + E.isogenies_prime_degree(2):
            Q = f.domain().random_point()
            ours = here(f)
            assert [ours.domain(), ours.codomain(), ours(here(Q))] == here([f.domain(), f.codomain(), f(Q)])
            back = iso.to_sage(ours, f.domain())
            assert back.domain() == f.domain() and back(Q) == iso.to_sage(here(f(Q)), K)
        assert isinstance(here(phi), iso.Isogeny) or P == 0


def test_maps_to_sage(K):
    F = iso.from_sage(K)
    montgomery = next(iso.MontgomeryCurve(F, A) for A in (F.gen() + 2, 0) if A * A != 4)
    for E in montgomery, iso.from_sage(curves(K)[0], exact=True):
        P = E.random_point(1)
        P = P.order() // sage.gcd(P.order(), 2 * 2 * 3 * 5) * P
        phi = E.isogeny(P)
        pi = E.frobenius_endomorphism()
        maps = [
            phi,
            phi.dual(),
            -phi,
            2 * phi,
            pi - 1,
            pi.dual(),
            E.isogeny(E(0)),
            *E.isogenies_prime_degree(2),
        ]
        for f in maps + [E.frobenius_isogeny().dual()] * (K.characteristic() < 20):
            Q = f.domain().random_point(2)
            theirs = iso.to_sage(f)
            assert [theirs.domain(), theirs.codomain(), theirs(iso.to_sage(Q))] == iso.to_sage(
                [f.domain(), f.codomain(), f(Q)]
            )
        if isinstance(E, iso.EllipticCurve):
            assert iso.to_sage(phi.rational_maps()) == iso.to_sage(phi).rational_maps()


def test_a_large_degree_crosses_as_a_point():
    E = iso.EllipticCurve(iso.GF(4 * 3 * 1009 - 1), [2, 0])
    phi = E.isogeny(12 * E.random_point(1), 1009)
    theirs = iso.to_sage(phi)
    assert "velusqrt" in str(list(map(type, getattr(theirs, "factors", lambda: [theirs])())))
    assert theirs(iso.to_sage(E.random_point(2))) == iso.to_sage(phi(E.random_point(2)))
    assert iso.from_sage(theirs, exact=True) == phi


def test_an_isogeny_from_its_torsion_images_crosses():
    E = iso.MontgomeryCurve(iso.GF(479, 2), 6)
    phi, psi = (E.isogeny(E.torsion_basis(d)[0], d) for d in (3, 5))
    basis = E.torsion_basis(8)
    P = E.random_point(1)
    assert iso.to_sage(iso.KaniIsogeny(3, basis, phi.map(basis), psi))(iso.to_sage(P)) == iso.to_sage(phi(P))


def test_sages_supersingular_curves_for_p_1_mod_4():
    for p in 13, 37, 1009:
        K = sage.GF((p, 2), "z")
        E = sage.EllipticCurve(j=iso.to_sage(iso.supersingular_graph(p, 2).vertices()[0], K))
        ours = iso.from_sage(E)
        assert ours.is_supersingular() and iso.to_sage(ours, K).is_isomorphic(E) and ours.order() == E.order()
    assert isinstance(iso.from_sage(sage.EllipticCurve(sage.GF(5), [1, 1])), iso.EllipticCurve)


def test_a_known_order_goes_along():
    E = sage.EllipticCurve(sage.GF(2**89 - 1), [3, 5])
    pytest.raises(iso.UnknownOrderError, iso.from_sage(E).order)
    assert E.order() == iso.from_sage(E).order() == iso.from_sage(E.random_point()).curve().order()


def test_sages_points_and_polynomials_stand_for_ours():
    S = sage.EllipticCurve(sage.GF(431**2, "i", modulus=[1, 0, 1]), [0, 6, 0, 1, 0])
    P, Q = S.torsion_basis(27)
    for E in iso.EllipticCurve(S.a_invariants()), iso.from_sage(S):
        phi = E.isogeny(E(P))
        assert phi == E.isogeny(P) == E.isogeny([P, 3 * P]) == E.isogeny(S.isogeny(P).kernel_polynomial())
        assert phi(Q) == phi(E(Q)) and P in E
        assert E(P).weil_pairing(Q, sage.factor(27)) == P.weil_pairing(Q, 27)
        assert E(5 * P).log(P) == 5 and E(P - Q).log([P, Q]) == (1, 26)
        pytest.raises(iso.MismatchError, E.isogeny, sage.EllipticCurve(S.base_field(), [1, 0])(0, 0))
    assert iso.EllipticCurve(j=S.j_invariant()).j_invariant() == S.j_invariant()


SCRIPT = """
p = 2^4 * 3^3 - 1
F = GF(p)
K.<i> = GF(p^2, modulus=[1, 0, 1])
R.<x> = PolynomialRing(K)
E = EllipticCurve(K, [0, 6, 0, 1, 0])
P = E.lift_x(i + 2, all=True)[0] if E.is_x_coord(i + 2) else E.lift_x(1)
phi = E.isogeny(kernel=P, algorithm="factored", check=False)
shown = [E(0), E([P[0], P[1]]), P in E, (1, 1) in E, K.one(), K.random_element() in K, F(K(3))]
shown += [GF(p**2).order()]
shown += [sorted([i + 1, K(5), 2*i, i]), (x^3 - i).roots(), phi.codomain().a_invariants(), phi(E(0, 0))]
shown += [sorted(step.degree() for step in phi.factors()), P.weil_pairing(Q=E(0, 0), n=432), i / 2]
shown += [E.isogeny(x, codomain=None, degree=2, model=None).x_rational_map()(i + 3)]
"""


def test_a_script_prints_the_same_with_our_names():
    theirs = dict(vars(sage))
    ours = theirs | {name: getattr(iso, name) for name in ("GF", "PolynomialRing", "EllipticCurve")}
    for scope in theirs, ours:
        exec(preparse(SCRIPT), scope)
    assert isinstance(ours["phi"], iso.Isogeny) and repr(ours["shown"]) == repr(theirs["shown"])
