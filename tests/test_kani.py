"""Product isogenies as homomorphisms: signs, the order of factors, duals, equality and special kernels."""

import pickle
import random
from collections import Counter

import pytest
from test_product import METHODS, Pair, cyclic_kernel, random_point, summary, supersingular_field

import isogenie as iso


def kani(field, n, d, rng):
    """f of degree d and g of degree 2^n - d from one curve E, and their images of a basis of E[2^(n+2)]."""
    E = iso.MontgomeryCurve(field, 6)
    E = E.isogeny(cyclic_kernel(E, 3, rng), 3).codomain()
    f, g = (E.isogeny(cyclic_kernel(E, degree, rng), degree) for degree in (d, 2**n - d))
    return f, g, [Pair((f(P), g(P))) for P in E.torsion_basis(2 ** (n + 2))]


@pytest.fixture(scope="module")
def diamond():
    return kani(supersingular_field(2**40 * 81 * 175), 8, 81, random.Random(1))


def sample(curves, rng):
    return Pair(random_point(E, rng) for E in curves)


def lift(Phi, pair):
    return Pair(Phi(pair, lift=True))


def check_homomorphism(Phi, rng):
    R, S = (sample(Phi.domain(), rng) for _ in range(2))
    T = Pair((R[0], 0 * R[1]))
    pairs = [R, S, R + S, T, T + S, -1 * R, 0 * R]
    r, s, total, t, other, negative, zero = images = [lift(Phi, pair) for pair in pairs]
    assert (total, other, negative, zero) == (r + s, t + s, -1 * r, 0 * r)
    assert Phi.map(pairs, lift=True) == images
    assert Phi.map(pairs) == [tuple(P.x_point() for P in image) for image in images]


def check_dual(Phi, n, rng):
    dual = Phi.dual()
    assert (dual.domain(), dual.codomain()) == (Phi.codomain(), Phi.domain())
    R, S = sample(Phi.domain(), rng), sample(dual.domain(), rng)
    assert lift(dual, lift(Phi, R)) == 2**n * R and lift(Phi, lift(dual, S)) == 2**n * S
    return dual


@pytest.mark.parametrize("extra_torsion", [True, False])
def test_the_named_factor_gets_the_sum_of_the_duals(diamond, extra_torsion):
    f, g, kernel = diamond
    rng, curves = random.Random(2), (f.codomain(), g.codomain())
    kernel = kernel if extra_torsion else [4 * T for T in kernel]
    points = [sample(curves, rng) for _ in range(3)]
    sums = [f.dual()(R) + g.dual()(S) for R, S in points]
    for side, wanted in enumerate([(f.domain(), None), (None, f.domain())]):
        Phi = iso.ProductIsogeny(curves, kernel, 8, points, extra_torsion, codomain=wanted)
        assert Phi.codomain()[side] == f.domain()
        assert [image[side] for image in Phi.images] == [P.x_point() for P in sums]
        assert [image[side] for image in Phi.map(points, lift=True)] in (sums, [-P for P in sums])
        check_homomorphism(Phi, rng)
        assert check_dual(Phi, 8, rng).dual() == Phi


def test_a_factor_that_is_not_there_is_refused(diamond):
    f, g, kernel = diamond
    E, curves = f.domain(), (f.codomain(), g.codomain())
    for wanted in (curves[0], None), (E, E), (None, iso.MontgomeryCurve(iso.GF(31, 2), 0)):
        with pytest.raises(iso.MismatchError):
            iso.ProductIsogeny(curves, kernel, 8, codomain=wanted)
    with pytest.raises(iso.NotSplitError):
        iso.ProductIsogeny(curves, [2 * T for T in kernel], 7, codomain=(E, None))


def test_equality_is_that_of_maps(diamond):
    f, g, (P, Q) = diamond
    curves = f.codomain(), g.codomain()
    Phi = iso.ProductIsogeny(curves, (P, Q), 8)
    same = iso.ProductIsogeny(curves, (4 * Q, 4 * P + 8 * Q), 8, extra_torsion=False, codomain=Phi.codomain())
    assert same == Phi and hash(same) == hash(Phi) and Phi != "Phi"
    assert Phi != iso.ProductIsogeny(curves, (P, Q), 8, codomain=Phi.codomain()[::-1])
    # The same curves, and the kernel of the map after a sign on one factor.
    flipped = [(R, -S) for R, S in (P, Q)]
    assert Phi != iso.ProductIsogeny(curves, flipped, 8, codomain=Phi.codomain())


def test_weierstrass_curves(diamond):
    f, g, kernel = diamond
    rng = random.Random(3)

    def short(E):
        return iso.EllipticCurve(E.base_field(), [1 - E.A**2 / 3, (2 * E.A**3 - 9 * E.A) / 27])

    def moved(P):
        return short(P.curve())(P.x() + P.curve().A / 3, P.y())

    domain, E = (short(f.codomain()), g.codomain()), short(f.domain())
    Phi = iso.ProductIsogeny(domain, [(moved(P), Q) for P, Q in kernel], 8, codomain=(E, None))
    R, S = sample((f.codomain(), g.codomain()), rng)
    expected = moved(f.dual()(R) + g.dual()(S))
    assert Phi.domain() == domain and Phi.codomain()[0] == E
    assert (
        Phi((moved(R), S), lift=True)[0] in (expected, -expected)
        and Phi((moved(R), S))[0].x() == expected.x()
    )
    check_dual(Phi, 8, rng)
    with pytest.raises(iso.MismatchError):
        Phi((R, S))


def special_kernel(E, n, rng):
    """Generators of order 2^(n+2) on E x E, whose chain starts among products, or stays there."""
    P, Q = E.torsion_basis(2 ** (n + 2))
    while True:
        u, v = ([rng.randrange(4) << rng.choice([0, 0, 0, 1, 3, n + 2]) for _ in range(4)] for _ in range(2))
        if u[0] % 2:
            v[1] = (u[1] * v[0] - u[2] * v[3] + u[3] * v[2]) * pow(u[0], -1, 2**n)
            if len({(0, 0, 0, 0), tuple(x % 2 for x in u), tuple(x % 2 for x in v)}) == 3:
                return [Pair((a * P + b * Q, c * P + d * Q)) for a, b, c, d in (u, v)]


def check_against_the_general_walk(curves, kernel, n, rng):
    """Returns whether the chain splits, and whether it stayed on the fast path."""
    points = [sample(curves, rng) for _ in range(2)]
    exact = [4 * T for T in kernel]
    expected = iso.ProductIsogeny._stepwise(curves, exact, n, points, False)
    for generators, extra in (exact, False), (kernel, True):
        Phi = iso.ProductIsogeny(curves, generators, n, points, extra, **rng.choice(METHODS))
        if expected.is_split():
            assert summary(Phi, Phi.images) == summary(expected, expected.images)
            assert all(X.is_zero() for image in Phi.map(exact) for X in image)
        else:
            assert Phi.jacobian().absolute_invariants() == expected.jacobian().absolute_invariants()
            assert [T.is_zero() for T in Phi.map_to_kummer([*exact, *kernel])] == [True, True, False, False]
    if Phi.is_split():
        check_homomorphism(Phi, rng)
    return Phi.is_split(), Phi.is_generic()


@pytest.mark.parametrize(("p", "n"), [(2**11 * 3 - 1, 9), (2**13 - 1, 11), (2**43 * 3 - 1, 14)])
def test_chains_that_start_among_products(p, n):
    rng, field = random.Random(p), iso.GF(p, 2)
    seen = Counter()
    for A in [0, 6] * 10:
        E = iso.MontgomeryCurve(field, A)
        seen[check_against_the_general_walk((E, E), special_kernel(E, n, rng), n, rng)] += 1
    assert seen[True, False] and seen[False, False]


def test_chains_that_split_on_the_way(diamond):
    """A diamond's eight steps, and then five more along any isotropic kernel above it."""
    f, g, _ = diamond
    rng, curves = random.Random(4), (f.codomain(), g.codomain())
    P, Q = f.domain().torsion_basis(2**15)
    seen = set()
    for _ in range(8):
        a, b, c = (rng.randrange(32) << rng.choice([8, 8, 9, 13]) for _ in range(3))
        d = (-81 * pow(175, -1, 2**13) + b * c) * pow(1 + a, -1, 2**13)
        kernel = [Pair((f(P), g((1 + a) * P + b * Q))), Pair((f(Q), g(c * P + d * Q)))]
        seen.add(check_against_the_general_walk(curves, kernel, 13, rng))
    assert (False, False) in seen


def test_bad_kernels_are_named_after_steps_between_products():
    E = iso.MontgomeryCurve(iso.GF(2**43 * 3 - 1, 2), 6)
    P, Q = E.torsion_basis(2**14)
    for error, kernel in [
        *((iso.NotIsotropicError, ((P, P), (Q, (2**k - 1) * Q))) for k in range(1, 12)),
        (iso.KernelError, ((P, P), (2 * Q, -2 * Q))),
        (iso.DependentGeneratorsError, ((P, P), (P + 2 * Q, P))),
    ]:
        with pytest.raises(error):
            iso.ProductIsogeny((E, E), kernel, 12)


def test_special_chains_have_duals_and_one_model_on_every_backend():
    def results(backend):
        rng, E = random.Random(6), iso.MontgomeryCurve(iso.GF(2**43 * 3 - 1, 2, backend=backend), 6)
        for _ in range(8):
            Phi = iso.ProductIsogeny((E, E), special_kernel(E, 10, rng), 10)
            if Phi.is_split():
                check_dual(Phi, 10, rng)
            yield Phi.codomain() if Phi.is_split() else Phi.jacobian()

    assert len({tuple(results(backend)) for backend in iso.backends()}) == 1


@pytest.mark.parametrize(("p", "n"), [(7, 1), (7, 3), (11, 2), (31, 3), (47, 2)])
def test_signs_where_few_points_survive(p, n):
    rng, E = random.Random(p), iso.MontgomeryCurve(iso.GF(p, 2), 0)
    P, Q = E.torsion_basis(2**n)
    for kernel in ((P, P), (Q, -Q)), ((P, 0 * P), (0 * Q, Q)):
        Phi = iso.ProductIsogeny((E, E), kernel, n, extra_torsion=False)
        for _ in range(6):
            check_homomorphism(Phi, rng)
        if (p + 1) > 2 ** (n + 1) or (p + 1) % 3 == 0:
            check_dual(Phi, n, rng)
        else:
            with pytest.raises(iso.LimitError, match="too few rational points"):
                Phi.dual()


def test_pickles_keep_the_models_and_the_signs(diamond):
    f, g, kernel = diamond
    rng, E = random.Random(7), f.domain()
    P, Q = E.torsion_basis(2**11)
    named = iso.ProductIsogeny((f.codomain(), g.codomain()), kernel, 8, kernel, codomain=(None, E))
    for Phi in named, named.dual(), iso.ProductIsogeny((E, E), ((P, P), (Q, -Q)), 9, [(P, Q)]):
        loaded, R = pickle.loads(pickle.dumps(Phi)), sample(Phi.domain(), rng)
        assert loaded == Phi and loaded.images == Phi.images and lift(loaded, R) == lift(Phi, R)


@pytest.mark.parametrize(("p", "degree"), [(223, 4), (223, 6), (113, 4)])
def test_fields_of_higher_degree(p, degree):
    """A diamond of degrees 1 + 7 on a supersingular curve."""
    field = iso.GF(p, degree)
    E = iso.MontgomeryCurve(field, 6 if p % 4 == 3 else field(3).sqrt())
    (S, T), R = E.torsion_basis(7), E.random_point(1)
    g = next(
        g for k in range(7) if (g := E.isogeny(S + k * T, 7)).codomain().j_invariant() != E.j_invariant()
    )
    for order in 8, 32:
        kernel = [(P, g(P)) for P in E.torsion_basis(order)]
        Phi = iso.ProductIsogeny((E, g.codomain()), kernel, 3, None, order > 8, codomain=(E, g.codomain()))
        assert Phi((R, g(R)), lift=True) in [(8 * f(R), g.codomain().zero()) for f in E.automorphisms()]


def test_a_twisted_factor_lifts_in_its_true_model():
    """Diamonds of degrees 1 + 3 on ordinary curves."""
    field, seen = iso.GF(193), Counter()
    for E in (iso.MontgomeryCurve(field, A) for A in range(3, 191)):
        points = [E.random_point(seed) for seed in range(8)]
        try:
            basis = E.torsion_basis(4)
            g = E.isogeny(next(P.order() // 3 * P for P in points if P.order() % 3 == 0), 3)
            arguments = (E, g.codomain()), [(P, g(P)) for P in basis], 2, None, False
            Phi = iso.ProductIsogeny(*arguments)
        except (iso.TorsionError, iso.NotRationalError, StopIteration):
            continue
        if g.codomain().j_invariant() == E.j_invariant():
            continue  # Either factor may then come first.
        pairs = [(P, g(P)) for P in points]
        for C, image in zip(Phi.codomain(), Phi(pairs[0], lift=True), strict=True):
            assert C.order() == E.order() and image in C
            seen["plain" if isinstance(C, iso.MontgomeryCurve) else "twisted"] += 1
        images = iso.ProductIsogeny(*arguments, codomain=(E, g.codomain())).map(pairs, lift=True)
        assert [R for R, _ in images] in [(4 * f).map(points) for f in E.automorphisms()]
    assert seen["plain"] and seen["twisted"]


@pytest.mark.parametrize("q", [13, 17, 19, 23, 25, 97])
def test_the_factors_of_a_codomain_are_not_their_twists(q):
    """Isogenous products have factors with equally many points."""
    field, kinds = iso.GF(q), set()
    for A in range(field.characteristic()):
        if field(A * A - 4) == 0:
            continue
        E = iso.MontgomeryCurve(field, A)
        zero, halves = E.zero(), [P for P in E.points() if P.order() == 2]
        kernels = [[(P, zero), (zero, Q)] for P in halves for Q in halves]
        kernels += [[(P, P), (Q, Q)] for P in halves for Q in halves if P != Q]
        for kernel in kernels:
            try:
                Phi = iso.ProductIsogeny((E, E), kernel, 1, extra_torsion=False)
            except iso.IsogenieError:
                continue
            assert [C.order() for C in Phi.codomain()] == [E.order()] * 2, (A, kernel)
            pair = E.random_point(1), E.random_point(2)
            for C, image, abscissa in zip(Phi.codomain(), Phi(pair, lift=True), Phi(pair), strict=True):
                assert image in C and (image.is_zero() or image.x() == abscissa.x())
                kinds.add(type(C))
    assert iso.MontgomeryCurve in kinds and (q != 97 or iso.TwistedMontgomeryCurve in kinds)


def test_a_factor_with_no_montgomery_model_can_be_named():
    """Products of two 2-isogenies on ordinary curves, against Velu's formulas."""
    field, seen = iso.GF(97), 0
    for E in (iso.MontgomeryCurve(field, A) for A in range(3, 95)):
        f, zero = E.isogeny(E(0, 0), 2) if (E.A**2 - 4).is_square() else None, E.zero()
        if f is None or not f.is_twisted():
            continue
        points = [E.random_point(seed) for seed in range(6)] + [zero, E(0, 0)]
        model, change = f.codomain().weierstrass_model(morphism=True)
        for C, g in (f.codomain(), f), (model, change * f):
            Phi = iso.ProductIsogeny(
                (E, E), [(E(0, 0), zero), (zero, E(0, 0))], 1, None, False, codomain=(C, C)
            )
            images = Phi.map([(P, zero) for P in points], lift=True)
            assert Phi.codomain() == (C, C) and all(S.is_zero() for _, S in images)
            assert [R for R, _ in images] in [(h * g).map(points) for h in C.automorphisms()]
            assert [X.x() for X, _ in Phi.map([(P, zero) for P in points])] == [R.x() for R, _ in images]
            assert pickle.loads(pickle.dumps(Phi)) == Phi
        with pytest.raises(iso.MismatchError):
            iso.ProductIsogeny(
                (E, E),
                [(E(0, 0), zero), (zero, E(0, 0))],
                1,
                None,
                False,
                codomain=(model.quadratic_twist(), C),
            )
        seen += 1
    assert seen > 3
