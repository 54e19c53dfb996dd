"""Sums, multiples and Frobenius, and the maps of Montgomery curves that end on curves of other kinds."""

import random

import pytest
from oracle import pari
from random_curves import Pari, random_curves

import isogenie as iso
from isogenie._pieces import assemble

FIELDS = [(3, 1), (5, 1), (13, 1), (3, 2), (5, 2), (3, 3)]


def far_point(E):
    """A point over a field so large that no small map other than zero kills it."""
    K = E.base_field()
    return E.change_ring(K.extension(1 + 32 // K.order().bit_length(), map=True)[1]).random_point(1)


def assert_is_written_out(f, R):
    """Its rational maps and its kernel polynomial describe the map."""
    embed = R.curve().base_field() if f.domain().base_field().degree() == 1 else far_embedding(f.domain())

    def value(h):
        return sum(embed(c) * R.x() ** k for k, c in enumerate(h.list()))

    X, Y = f.rational_maps()
    constant, linear = map(value, Y.numerator().list())
    assert f(R).xy() == (
        value(X.numerator()) / value(X.denominator()),
        (constant + linear * R.y()) / value(Y.denominator()),
    )
    assert X.numerator().degree() == f.degree()
    h = f.kernel_polynomial()
    assert f.domain().isogeny(h).degree() == f.separable_degree()
    assert X.denominator() % h == 0


def far_embedding(E):
    K = E.base_field()
    return K.extension(1 + 32 // K.order().bit_length(), map=True)[1]


@pytest.mark.parametrize(("p", "k"), FIELDS)
def test_the_ring_that_frobenius_generates(p, k):
    rng = random.Random(p + k)
    for E in random_curves(iso.GF(p, k), 6):
        q, R, pi = p**k, far_point(E), E.frobenius_endomorphism()
        trace = q + 1 - int(pari.ellcard(Pari(E).curve))
        assert pi(R).xy() == tuple(c**q for c in R.xy())
        assert pi.trace() == trace and pi + pi.dual() == trace and pi * pi - trace * pi + q == 0
        a, b = rng.choice([1, -1]), rng.randrange(-3, 4)
        f = a * pi + E.scalar_multiplication(b)
        assert f(R) == a * pi(R) + b * R and f.degree() == q + a * b * trace + b * b
        assert f.dual() * f == f.degree() and f != f + 1 and f.scaling_factor() == b
        abscissas = [E.x_point(E.base_field()(x)) for x in range(3)]
        assert (pi + pi - pi).map(abscissas) == abscissas
        if f.degree():
            assert_is_written_out(f, R)
        assert (pi - 1).kernel_polynomial().degree() == len({P.x() for P in E.points() if P})
        assert [P.order() for P in (pi - 1).kernel_gens()] == [P.order() for P in E.gens()]


@pytest.mark.parametrize(("p", "k"), FIELDS)
def test_inseparable_maps_and_their_duals(p, k):
    for E in random_curves(iso.GF(p, k), 6):
        R, frobenius, times_p = far_point(E), E.frobenius_isogeny(), E.scalar_multiplication(p)
        verschiebung = frobenius.dual()
        assert verschiebung * frobenius == times_p != -times_p and verschiebung.dual() == frobenius
        assert verschiebung.is_separable() != E.is_supersingular()
        assert times_p.inseparable_degree() == p * verschiebung.inseparable_degree()
        assert bool(verschiebung.scaling_factor()) == verschiebung.is_separable()
        for f in [frobenius, E.scalar_multiplication(-2), E.scalar_multiplication(3)] + [times_p] * (p < 6):
            assert_is_written_out(f, R)
        if p < 6:
            assert_is_written_out(verschiebung, frobenius(R))


def test_quaternions_and_their_matrices():
    p = 5 * 2**248 - 1
    E = iso.MontgomeryCurve(iso.GF(p, 2), 0)
    i, j = E.automorphisms()[2], E.frobenius_isogeny()
    assert i * j == -(j * i) and i**2 == -1 and j**2 == -p and ~i == i**-1 == -i
    alpha = 3**60 + 5**40 * i + 7 * j - 2 * i * j
    assert alpha.degree() == 3**120 + 5**80 + 53 * p and alpha.trace() == 2 * 3**60
    N = 5 * 2**40
    P, Q = E.torsion_basis(N)
    [a, b], [c, d] = alpha.matrix_on_subgroup((P, Q))
    assert alpha.map([P, Q]) == [a * P + b * Q, c * P + d * Q] and (a * d - b * c - alpha.degree()) % N == 0
    phi = E.isogeny(2**40 * P)
    assert phi.matrix_on_subgroup((5 * P, 5 * Q), phi.map([5 * Q, 5 * P])) == [[0, 1], [1, 0]]
    with pytest.raises(iso.TorsionError, match="dependent"):
        i.matrix_on_subgroup((P, 3 * P))
    with pytest.raises(iso.InputError, match="codomain_gens"):
        E.isogeny(P, N).matrix_on_subgroup((P, Q))
    [generator] = E.isogeny(P, N).dual().kernel_gens()
    assert generator.order() == N and E.isogeny(P, N).dual()(generator) == 0


def test_the_zero_map_and_the_limits():
    E = iso.EllipticCurve(iso.GF(103), [18, 11])
    phi = E.isogeny(E(49, 35))
    for zero in 0 * phi, phi - phi:
        assert zero.is_zero() and zero == 0 and zero.degree() == 0 and zero.dual().is_zero()
        assert zero + phi == phi and zero(E(62, 86)) == 0
        for method in zero.kernel_polynomial, zero.rational_maps, zero.kernel_gens:
            with pytest.raises(iso.InputError, match="zero map"):
                method()
    assert sum([phi] * 3) == 3 * phi == phi * 3 and hash(phi + phi) == hash(2 * phi)
    with pytest.raises(iso.MismatchError, match="same curves"):
        phi + phi.dual()
    with pytest.raises(iso.LimitError, match="2\\^16"):
        (1000 * phi).rational_maps()
    with pytest.raises(iso.LimitError, match="32 sums"):
        f = E.identity_morphism()
        for _ in range(40):
            f = 2 * f + 1


@pytest.mark.parametrize(("p", "k"), [(7, 1), (13, 1), (17, 1), (3, 2), (3, 3)])
def test_every_isogeny_of_a_montgomery_curve_maps_full_points(p, k):
    kinds = set()
    K = iso.GF(p, k)
    for E in [iso.MontgomeryCurve(K, A) for A in K if A * A != 4][:: 1 if k < 3 else 4]:
        points = E.points()
        for kernel in map(E.x_point, K):
            phi = E.isogeny(kernel, points=points)
            C, images, N = phi.codomain(), phi.images, phi.degree()
            kinds.add(type(C))
            assert C.order() == len(points) and phi.is_twisted() == isinstance(C, iso.TwistedMontgomeryCurve)
            assert images[1] + images[-1] == phi(points[1] + points[-1])
            assert [P.x_point() for P in images] == phi.map(P.x_point() for P in points)
            assert phi.dual().map(images) == [N * P for P in points]
            if N < 7:
                assert E.isogeny(phi.kernel_polynomial()) == phi == assemble(E, C, phi._pieces())
                X, Y = phi.rational_maps()
                assert all(R.xy() == (X(P.x()), Y(*P.xy())) for P, R in zip(points, images, strict=True) if R)
            if not isinstance(C, iso.MontgomeryCurve):
                with pytest.raises(iso.NoMontgomeryFormError):
                    (C.weierstrass_model() if phi.is_twisted() else C).montgomery_model()
            if phi.is_twisted():
                assert all(C.B * y * y == ((x + C.A) * x + 1) * x for x, y in (R.xy() for R in images if R))
                R = C.random_point(1)
                psi, line = C.isogeny(R), C.quadratic_twist().isogeny(R.x_point())
                assert psi.codomain().A == line.codomain().A and psi * phi == line * phi
                assert psi(R) == 0 and (psi * phi).map(points) == psi.map(images)
                assert C.isogeny(psi.kernel_polynomial())(R) == 0 and psi.dual() * psi == psi.degree()
    assert kinds == {iso.MontgomeryCurve, iso.EllipticCurve if p**k % 4 == 3 else iso.TwistedMontgomeryCurve}


@pytest.mark.parametrize(("p", "k"), [(47, 3), (11, 4), (7, 6), (3, 5)])
def test_duals_of_supersingular_montgomery_curves_over_larger_fields(p, k):
    E = iso.MontgomeryCurve(iso.GF(p, k), 0)
    for seed in range(6):
        phi = E.isogeny(E.x_point(E.base_field().random_element(seed)))
        R = far_point(E)
        assert phi.dual()(phi(R)) == phi.degree() * R and phi.dual().dual() == phi


def test_a_twisted_curve_is_not_its_model():
    E = iso.MontgomeryCurve(iso.GF(97), 76)
    phi, P = E.isogeny(E(0, 0)), E.random_point(1)
    C, R = phi.codomain(), phi(P)
    assert C(*R[:]) == C(R[:]) == R and C(0, 1, 0) == 0 and R.has_order(R.order())
    with pytest.raises(iso.MismatchError, match="model"):
        R + C.weierstrass_model(morphism=True)[1](R)
    assert E.identity_morphism().x_rational_map() == iso.PolynomialRing(E.base_field()).gen()
    for L in iso.GF(97, 3), iso.GF(97, 4):
        far = E.change_ring(L)(P)
        assert phi(far) == R != phi(2 * far)
        assert phi(far.x_point()).x() == L(R.x())
        assert phi.dual()(phi(far.x_point())) == 2 * far.x_point()


def test_a_twisted_curve_has_conjugates():
    K = iso.GF(13, 2, nonresidue=2)
    C = iso.TwistedMontgomeryCurve(iso.MontgomeryCurve(K, (3, 1)))
    P, frobenius = C.random_point(1), C.frobenius_isogeny()
    assert frobenius(P) in frobenius.codomain() and frobenius.dual()(frobenius(P)) == 13 * P


def test_a_declared_order_follows_the_maps():
    E = iso.MontgomeryCurve(iso.GF(2**89 - 1), 5)
    E.set_order(order := int(pari.ellcard(Pari(E).curve)))
    phi = E.isogeny(E.x_point(1), 4)
    assert phi.codomain().order() == order == E.isogeny(E(0, 0)).codomain().order()


def test_an_odd_polynomial_gives_the_montgomery_map_of_its_points():
    E = iso.MontgomeryCurve(iso.GF(2**13 * 3**7 - 1, 2), 6)
    for P in E.torsion_basis(27):
        phi = E.isogeny(P)
        assert E.isogeny(phi.kernel_polynomial()) == phi == E.isogeny([3 * P, P])
        assert E.isogeny(None, codomain=phi.codomain(), degree=27) in (phi, -phi)


def test_maps_are_rebuilt_from_their_pieces():
    E = iso.MontgomeryCurve(iso.GF(43, 2), (3, 5))
    W = E.change_weierstrass_model(2, 3, 4, 5)
    phi = W.isogeny(W.random_point(1))
    frobenius = E.frobenius_isogeny()
    for f in phi, phi.dual(), phi * E.isomorphism_to(W), frobenius.dual(), 3 - E.frobenius_endomorphism():
        again = assemble(f.domain(), f.codomain(), f._pieces())
        assert again == f and repr(again.domain()) == repr(f.domain())


def test_maps_on_different_backends_compose_and_compare():
    curves = [iso.MontgomeryCurve(iso.GF("p736", 2, backend=name), 6) for name in ["pmns", "portable"]]
    phi, psi = (E.isogeny(E.torsion_basis(4)[0], 4) for E in curves)
    assert psi.dual() * phi == phi.dual() * psi == 4 and phi + psi == 2 * phi
