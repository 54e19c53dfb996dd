"""Isogenies from every kind of kernel, on seeded random fields and curves, against PARI's Vélu isogenies."""

import random

import pytest
from oracle import pari
from random_curves import Pari, random_curves, random_element

import isogenie as iso

FIELDS = [(3, 1), (5, 1), (7, 1), (31, 1), (1009, 1), (3, 2), (7, 2), (43, 2), (3, 5), (5, 3)]

# Vélu's codomain for the group that the points generate, one prime at a time, its degree, and the images.
velu = pari("""(E, kernel, points) ->
    my(degree = 1);
    for(k = 1, #kernel,
        my(n = ellorder(E, kernel[k]));
        degree *= n;
        while(n > 1,
            my(l = factor(n)[1, 1], [F, f] = ellisogeny(E, ellmul(E, kernel[k], n / l)));
            n /= l; E = ellinit(F);
            [kernel, points] = [[ellisogenyapply(f, P) | P <- list] | list <- [kernel, points]]));
    [E[1..5], degree, points]""")


def polynomial(oracle, h):
    return pari.Polrev([oracle.element(c) for c in h.list()])


def assert_is_velu(phi, kernel, points):
    """The kernel's generators and the points lie on one curve, the domain or a base change of it."""
    oracle = Pari(kernel[0].curve())
    codomain, degree, images = velu(
        oracle.curve, *([oracle.point(P) for P in each] for each in (kernel, points))
    )
    found = phi.map(points)
    assert phi.degree() == degree
    assert [oracle.element(a) for a in found[0].curve().a_invariants()] == list(codomain)
    assert [oracle.point(P) for P in found] == list(images)
    assert phi.map(P.x_point() for P in points) == [P.x_point() for P in found]


def assert_has_dual(phi):
    """Points over an extension tell maps apart that rational ones do not."""
    E, dual, N = phi.domain(), phi.dual(), phi.degree()
    assert (dual.domain(), dual.codomain(), dual.degree()) == (phi.codomain(), E, N)
    _, embedding = E.base_field().extension(1 + 24 // E.base_field().order().bit_length(), map=True)
    R = E.change_ring(embedding).random_point(1)
    assert dual(phi(R)) == N * R, phi
    assert dual.dual() == phi != -phi


def largest_prime(n):
    return int(max(pari.factor(n)[0]))


def small_multiple(P, bound=200):
    """A multiple of P whose order has no prime factor above the bound."""
    for prime, exponent in zip(*pari.factor(P.order()), strict=True):
        P *= int(prime**exponent) if prime > bound else 1
    return P


@pytest.mark.parametrize(("p", "k"), FIELDS)
def test_points_and_polynomials(p, k):
    for seed, E in enumerate(random_curves(iso.GF(p, k), 7)):
        P, Q = (small_multiple(E.random_point(2 * seed + k)) for k in range(2))
        points = [E.random_point(100), E.random_point(101), P, E(0)]
        for kernel in [P], [P, Q], [3 * P, 2 * Q, E(0)]:
            phi = E.isogeny(kernel)
            assert_is_velu(phi, kernel, points)
            assert E.isogeny(kernel, phi.degree(), points=points).images == tuple(phi.map(points))
            assert phi.is_normalized() and phi.is_separable()
            assert E.isogeny(phi.kernel_gens()) == phi and len(phi.kernel_gens()) <= 2
            if phi.degree() < 60:
                psi = E.isogeny(phi.kernel_polynomial())
                assert_is_velu(psi, kernel, points)
                assert psi == phi
                assert_has_dual(psi)
                assert_has_dual(phi)


@pytest.mark.parametrize(("p", "k"), FIELDS)
def test_prime_factors_and_rational_maps(p, k):
    for seed, E in enumerate(random_curves(iso.GF(p, k), 5)):
        oracle, P = Pari(E), small_multiple(E.random_point(seed), 7)
        if not 1 < P.order() < 100:
            continue
        phi = E.isogeny(P)
        f, g, h = pari.ellisogeny(oracle.curve, oracle.point(P))[1]
        X, Y = phi.rational_maps()
        assert polynomial(oracle, X.numerator()) * h**2 == f * polynomial(oracle, X.denominator())
        constant, linear = (polynomial(oracle, part) for part in Y.numerator().list())
        assert (constant + linear * pari("y")) * h**3 == g * polynomial(oracle, Y.denominator())
        assert polynomial(oracle, phi.kernel_polynomial()) == h / h.pollead()
        assert phi.x_rational_map() == X and X.numerator().degree() == phi.degree()
        for whole in phi, E.isogeny(phi.kernel_polynomial().list()):
            product, *rest = steps = whole.factors()
            assert all(pari.isprime(step.degree()) for step in steps)
            for step in rest:
                product = step * product
            assert product == phi and product.kernel_polynomial() == phi.kernel_polynomial()


@pytest.mark.parametrize(("p", "k"), FIELDS)
@pytest.mark.parametrize("l", [2, 3, 5, 7])
def test_all_isogenies_of_a_prime_degree(p, k, l):  # noqa: E741
    for E in random_curves(iso.GF(p, k), 7):
        oracle, found = Pari(E), E.isogenies_prime_degree(l)
        division = pari.elldivpol(oracle.curve, l)
        trace = oracle.q + 1 - int(pari.ellcard(oracle.curve))
        # A rational subgroup is an eigenspace of Frobenius, which is a scalar if no orbit has l abscissas.
        expected = sum((x * x - trace * x + oracle.q) % l == 0 for x in range(1, l))
        if expected == 1 and l != p and all(f.poldegree() % l for f in pari.factor(division)[0]):
            expected = l + 1
        assert len({phi.kernel_polynomial() for phi in found}) == len(found) == expected
        for phi in found:
            h = polynomial(oracle, phi.kernel_polynomial())
            assert division % h == 0 and phi.degree() == l
            assert [oracle.element(a) for a in phi.codomain().a_invariants()] == list(
                pari.ellisogeny(oracle.curve, h, 1)
            )
        for phi in found[:1]:
            assert_has_dual(phi)
            assert_is_velu(phi, phi.kernel_gens(), [phi.kernel_gens()[0].curve().random_point(1)])
            assert E.isogeny(phi.kernel_gens()[0]) == phi
            again = E.isogeny(None, codomain=phi.codomain(), degree=l)
            assert again.is_normalized() and (again.codomain(), again.degree()) == (phi.codomain(), l)
            assert again == phi or p < 4 * l


@pytest.mark.parametrize(("p", "k"), [(3, 2), (5, 1), (13, 1), (2**255 - 19, 1)], ids=lambda n: n % 1000)
def test_a_polynomial_is_refused_unless_it_is_a_kernel(p, k):
    K, rng = iso.GF(p, k), random.Random(p)
    for E in random_curves(K, 4):
        kernels = {phi.kernel_polynomial() for phi in E.isogenies_prime_degree([2, 3])}
        ring = iso.PolynomialRing(K)
        for h in [*kernels, *(ring([random_element(K, rng), 1]) for _ in range(8))]:
            if h in kernels:
                assert E.isogeny(2 * h).kernel_polynomial() == h
            for wrong in [h * h, h * h * h, h * h * h * h] + [h] * (h not in kernels):
                with pytest.raises(iso.KernelError, match="kernel polynomial"):
                    E.isogeny(wrong)
        assert E.isogeny(E.division_polynomial(2)).codomain().j_invariant() == E.j_invariant()
        assert E.isogeny([1]) == E.identity_morphism() == E.isogeny([])


# The curve has a Montgomery model; only its twist has one; neither has.
@pytest.mark.parametrize(
    ("p", "k", "a", "N"),
    [
        (2**13 * 3**7 - 1, 2, [1, 0], 2**13 * 3**7),
        (2**13 * 3**7 - 1, 2, [0, 1], 2 * 3**7),
        (2 * 3**9 * 5**3 * 17 - 1, 2, [0, 1], 2 * 3**9 * 5**3),
        (2 * 3**9 * 5**3 * 17 - 1, 1, [0, 2], 2 * 3**9 * 5**3),
        (4 * 103 * 35 - 1, 1, [1, 0], 4 * 103),
    ],
)
def test_smooth_and_large_degrees(p, k, a, N):
    E = iso.EllipticCurve(iso.GF(p, k), a).change_weierstrass_model(2, 3, 5, 7)
    P = next(P for seed in range(99) if (P := (p + 1) // N * E.random_point(seed)).order() == N)
    R, phi = E.random_point(100), E.isogeny(P, N)
    assert_is_velu(phi, [P], [P, R, R, -R, R + P, 2 * R, E(0)])
    assert phi.dual()(phi(R)) == N * R
    for wrong in N // 2, N * 3, N // largest_prime(N):
        with pytest.raises(iso.KernelError):
            E.isogeny(P, wrong)


def test_large_primes_on_ordinary_curves_with_every_kind_of_cubic():
    """A Montgomery model needs an extension of degree 1, 2, 3 or 6."""
    seen = set()
    for E in [*random_curves(iso.GF(9001), 60), *random_curves(iso.GF(9007), 60)]:
        prime, oracle = largest_prime(E.order()), Pari(E)
        roots = pari.polrootsmod(cubic := pari.elldivpol(oracle.curve, 2))
        kind = E.base_field().order() % 4, len(roots) > 0, any(cubic.deriv()(r).issquare() for r in roots)
        if 2000 < prime != E.base_field().order() and kind not in seen:
            seen.add(kind)
            P, R = E.order() // prime * E.random_point(1), E.random_point(2)
            # The codomain is an isogenous curve, and each coordinate of an image is Vélu's sum.
            _, embedding = E.base_field().extension(2, map=True)
            S, K = (E.change_ring(embedding).random_point(1), E.change_ring(embedding)(*P.xy()))
            phi, total, multiple = E.isogeny(P, prime), list(S.xy()), K
            while multiple:
                total = [c + a - b for c, a, b in zip(total, (S + multiple).xy(), multiple.xy(), strict=True)]
                multiple += K
            assert list(phi(S).xy()) == total and phi(R + P) == phi(R) and phi(R) in phi.codomain()
    assert len(seen) == 6


def test_kernels_over_an_extension():
    p = 59
    E = iso.EllipticCurve(iso.GF(p, 2), [1, 0]).change_weierstrass_model(2, (3, 1), 5, 7)
    C = E.change_ring(E.base_field().extension(3, map=True)[1])
    P, Q = C.torsion_basis(7 * 9)
    for kernel in [9 * P], [P + Q], [7 * P, 21 * Q], [9 * P, 9 * Q]:
        phi = E.isogeny(kernel)
        assert phi.codomain().base_field() == E.base_field()
        assert_is_velu(phi, kernel, [C.random_point(1), Q])

    # Over the prime field Frobenius moves most subgroups, but not all of the torsion.
    E = iso.EllipticCurve(iso.GF(p), [1, 0])
    P, Q = E.change_ring(iso.GF(p, 2)).torsion_basis(5)
    outcomes = []
    for kernel in [Q, *(P + k * Q for k in range(5))]:
        try:
            outcomes.append(E.isogeny(kernel).degree())
        except iso.KernelError as error:
            assert "not rational" in str(error)
            assert E.isogeny([kernel, P, Q]).degree() == 25
    assert outcomes == [5, 5]


def test_a_large_kernel_over_an_extension_need_not_be_cyclic():
    p = 2**13 * 3**7 - 1
    E = iso.EllipticCurve(iso.GF(p), [1, 0]).change_weierstrass_model(2, 3, 5, 7)
    C = E.change_ring(iso.GF(p, 2))
    P, Q = C.torsion_basis(2**10 * 3**2)
    rational = C(2**13 * E.gens()[0])
    for kernel in [P, Q], [P + rational, Q, P]:
        phi = E.isogeny(kernel)
        assert phi.codomain().base_field() == E.base_field() and phi.is_normalized()
        assert_is_velu(phi, kernel, [C.random_point(1), Q])
    with pytest.raises(iso.KernelError, match="not rational"):
        E.isogeny([C.torsion_basis(3**4)[0] + rational, P, Q])


@pytest.mark.parametrize(("p", "k"), [(19, 1), (47, 1), (47, 2), (2**61 - 1, 1), (2**31 - 1, 2), (109, 3)])
def test_larger_prime_degrees_against_the_modular_polynomial(p, k):
    for prime in 5, 13, 17:
        modular = pari.polmodular(prime)
        for E in random_curves(iso.GF(p, k), 7):
            oracle, found = Pari(E), E.isogenies_prime_degree(prime)
            division = pari.elldivpol(oracle.curve, prime)
            assert all(division % polynomial(oracle, phi.kernel_polynomial()) == 0 for phi in found)
            assert len({phi.kernel_polynomial() for phi in found}) == len(found)
            roots = pari.polrootsmod(modular.subst("y", oracle.element(E.j_invariant())))
            ours = [oracle.element(phi.codomain().j_invariant()) for phi in found]
            assert all(j in list(roots) for j in ours)
            # Elsewhere a root may belong to two conjugate subgroups.
            if p > 1000 and E.j_invariant() not in (0, 1728):
                assert len(ours) == len(roots)
            for phi in found[:2]:
                assert_has_dual(phi)


@pytest.mark.parametrize(("a", "prime"), [([1, 0], 13), ([1, 0], 37), ([0, 1], 7), ([0, 1], 31)])
def test_the_neighbours_of_curves_with_more_automorphisms(a, prime):
    p = 2**61 + 15
    E = iso.EllipticCurve(iso.GF(p, 2), a)
    found = E.isogenies_prime_degree(prime)
    assert len({phi.kernel_polynomial() for phi in found}) == prime + 1
    assert all(E.isogeny(phi.kernel_polynomial()) == phi for phi in found)
    assert [phi.codomain().j_invariant() for phi in found].count(E.j_invariant()) == 2


@pytest.mark.parametrize(("p", "k"), [(3, 7), (5, 5), (2003, 1)])
def test_duals_of_large_degree_on_ordinary_curves(p, k):
    curves = [E for E in random_curves(iso.GF(p, k), 14) if 70 < largest_prime(E.order()) < 400]
    for E in curves[:2]:
        phi = E.isogeny(E.order() // largest_prime(E.order()) * E.gens()[0])
        R = E.change_ring(E.base_field().extension(2, map=True)[1]).random_point(1)
        assert phi.dual()(phi(R)) == phi.degree() * R
    assert curves


def test_the_dual_of_degree_p_on_an_anomalous_curve():
    # 4p = 1 + 11·v², so one twist of the curve with that discriminant has p points.
    p = next(p for v in range(157, 999, 2) if pari.isprime(p := (1 + 11 * v * v) // 4))
    curve = iso.EllipticCurve(j=iso.GF(p)(-(2**15)))
    [E] = [E for E in (curve, curve.quadratic_twist()) if E.order() == p]
    phi = E.isogeny(E.random_point(1), p)
    R = E.change_ring(E.base_field().extension(2, map=True)[1]).random_point(1)
    assert phi.dual()(phi(R)) == p * R and phi.dual().inseparable_degree() == p


def test_two_curves_may_be_linked_by_all_of_a_torsion_group():
    E = iso.EllipticCurve(iso.GF(7), [0, 2])
    assert E.isogenies_prime_degree(2) == []
    phi = E.isogeny(E.division_polynomial(2))
    assert E.isogeny(None, codomain=phi.codomain(), degree=4) == phi


def test_the_keywords_of_sage():
    E = iso.EllipticCurve(iso.GF(103), [1, 2, 3, 4, 6])
    P = next(P for P in E.points() if 2 < P.order() < 30)
    phi = E.isogeny(P)
    assert all(
        E.isogeny(P, algorithm=name, velu_sqrt_bound=5) == phi
        for name in ["factored", "velusqrt", "traditional"]
    )
    short = E.isogeny(kernel=P, model="short_weierstrass", points=[P])
    assert short.codomain() == phi.codomain().short_weierstrass_model() and short.images == (0,)
    assert (
        E.isogeny(P, short.codomain()) == short == E.isogeny(P, codomain=short.codomain(), degree=P.order())
    )
    assert E.isogeny(None, phi.codomain(), P.order()) == phi
    for error, message, arguments, options in [
        (iso.MismatchError, "not isomorphic", [P], {"codomain": E.quadratic_twist()}),
        (iso.KernelError, "no normalised isogeny", [None], {"codomain": E.quadratic_twist(), "degree": 3}),
        (iso.InputError, "its codomain and its degree", [None, 3], {}),
        (iso.InputError, "positive", [P, 0], {}),
        (iso.KernelError, "has 1 points", [E(0), 2], {}),
        (iso.KernelError, "points", [phi.kernel_polynomial(), 1], {}),
        (iso.KernelError, "kernel polynomial", [[0]], {}),
        (iso.InputTypeError, "the kernel must be", [5], {}),
        (iso.InputTypeError, "each point of a kernel", [[P, 5]], {}),
        (iso.MismatchError, "another curve", [phi.codomain().random_point(1)], {}),
        (iso.LimitError, "2\\^13", [None, E, 10**30], {}),
    ]:
        with pytest.raises(error, match=message):
            E.isogeny(*arguments, **options)
    with pytest.raises(iso.InputError, match="not prime"):
        E.isogenies_prime_degree(6)
    with pytest.raises(iso.LimitError, match="251"):
        E.isogenies_prime_degree([3, 257])
