"""Chains of (2,2)-isogenies: Kani diamonds, whose answer Vélu's formulas give, and arbitrary kernels at small
primes, where nearly every chain meets a product or a zero."""

import itertools
import json
import pickle
import random
from collections import Counter

import pytest
from click.testing import CliRunner

import isogenie as iso
from isogenie.cli import main

METHODS = [
    {},
    {"formulas": "inverting"},
    {"formulas": "inversion-free", "gluing": "ladder"},
    {"check": False},
]


def random_point(E, rng):
    field = E.base_field()
    while True:
        try:
            x = [rng.randrange(field.characteristic()) for _ in range(field.degree())]
            return rng.choice([1, -1]) * E.lift_x(x)
        except iso.NotOnCurveError:
            pass


def basis(E, exponent, rng):
    """Of E[2^exponent], for a curve with (p + 1)^2 points."""
    cofactor = (E.base_field().characteristic() + 1) >> exponent
    while True:
        P, Q = (cofactor * random_point(E, rng) for _ in range(2))
        if len({E.zero(), 2 ** (exponent - 1) * P, 2 ** (exponent - 1) * Q}) == 3:
            return P, Q


def with_signs(x_map, points):
    """The images of the points under one of the two homomorphisms that have these abscissas."""

    def lift(X):
        return X.curve().zero() if X.is_zero() else X.curve().lift_x(X.x())

    images = [lift(x_map(P)) for P in points]
    for G, image in zip(points, images, strict=True):
        if not (2 * image).is_zero():
            return [
                R if (R + image).x_point() == x_map(P + G) else -R
                for P, R in zip(points, images, strict=True)
            ]
    return images


def invariants(E, points):
    """What an isomorphism keeps of a curve and its points: j, and x^6/a^3 or x^6/b^2 in Weierstrass form."""
    a, b = 1 - E.A**2 / 3, (2 * E.A**3 - 9 * E.A) / 27
    x = [None if P.is_zero() else P.x() + E.A / 3 for P in points]
    weber = [t if t is None else t * a / b if a and b else t**2 / a if a else t**3 / b for t in x]
    return E.j_invariant(), *weber


def summary(Phi, images):
    return Counter(invariants(E, [R[side] for R in images]) for side, E in enumerate(Phi.codomain()))


def times(n, pair):
    return tuple(n * P for P in pair)


class Pair(tuple):
    def __add__(self, other):
        return Pair(P + Q for P, Q in zip(self, other, strict=True))

    def __rmul__(self, n):
        return Pair(times(n, self))


def cyclic_kernel(E, degree, rng):
    p = E.base_field().characteristic()
    primes = [q for q in range(2, 200) if degree % q == 0 and all(q % r for r in range(2, q))]
    while True:
        K = (p + 1) // degree * random_point(E, rng)
        if not any((degree // q * K).is_zero() for q in primes):
            return K


def supersingular_field(multiple, backend=None):
    for factor in itertools.count(1):
        try:
            return iso.GF(factor * multiple - 1, 2, backend=backend)
        except iso.NotPrimeError:
            pass


def diamond(field, n, d1, rng):
    """Isogenies f and g of degrees d1 + d2 = 2^n from a curve E. The quotient of their codomains by the
    (fP, gP) sends (fR, gS) to (d1*R + d2*S, h(R - S)), where h has both kernels."""
    d2, p = 2**n - d1, field.characteristic()
    E = iso.MontgomeryCurve(field, 0)
    for _ in range(rng.randrange(6)):
        E = E.isogeny(cyclic_kernel(E, d2, rng), d2).codomain()
    K1, K2 = cyclic_kernel(E, d1, rng), cyclic_kernel(E, d2, rng)
    f, g, h = E.isogeny(K1, d1), E.isogeny(K2, d2), E.isogeny(K1 + K2, d1 * d2)
    P, Q = basis(E, n + 2, rng)
    small = [a * 2**n * P + b * 2**n * Q for a in range(4) for b in range(4)]
    G = random_point(E, rng)
    sources = [(rng.choice(small), rng.choice(small)) for _ in range(8)]
    sources += [(G, random_point(E, rng)), (G, G), (G, small[0]), (small[5], G), (4 * P, 4 * P), (P, Q)]
    sources += [(d2 * G, -d1 * G), (small[0], small[0]), ((p + 1) // 2 * G, G)]
    left = f.map([P, Q] + [R for R, _ in sources])
    right = g.map([P, Q] + [S for _, S in sources])
    pairs = [Pair(pair) for pair in zip(left, right, strict=True)]
    expected = Counter(
        [
            invariants(E, [d1 * R + d2 * S for R, S in sources]),
            invariants(h.codomain(), [h(R - S) for R, S in sources]),
        ]
    )
    return (f.codomain(), g.codomain()), pairs[:2], pairs[2:], expected


def relifted(curves, kernel, n, rng):
    """Other generators of the same kernel, moved by any 4-torsion."""
    while True:
        a, b, c, d = (rng.randrange(2**n) for _ in range(4))
        if (a * d - b * c) % 2:
            break
    shifts = [Pair(rng.randrange(4) * basis(E, 2, rng)[0] for E in curves) for _ in range(2)]
    return a * kernel[0] + b * kernel[1] + shifts[0], c * kernel[0] + d * kernel[1] + shifts[1]


def check_diamond(field, n, d1, rng, methods=METHODS):
    curves, kernel, points, expected = diamond(field, n, d1, rng)
    paths = Counter()
    for options in methods:
        lifts = relifted(curves, kernel, n, rng)
        for generators, extra in (lifts, True), ([4 * T for T in lifts], False):
            Phi = iso.ProductIsogeny(curves, generators, n, points, extra, **options)
            assert summary(Phi, Phi.images) == expected
            assert Phi.map(points) == list(Phi.images) and Phi(points[0]) == Phi.images[0]
            paths[Phi.is_generic()] += 1
    return paths


@pytest.mark.parametrize(
    ("n", "d1"), [(1, 1), (2, 1), (3, 1), (3, 3), (4, 1), (4, 7), (5, 5), (6, 1), (7, 3)]
)
def test_kani_diamonds_at_small_primes(n, d1):
    rng, field = random.Random(100 * n + d1), supersingular_field(2 ** (n + 2) * d1 * (2**n - d1) * 3)
    for _ in range(4):
        check_diamond(field, n, d1, rng)


@pytest.mark.parametrize("backend", [*iso.backends(), "ifma-model"])
def test_generic_diamonds_stay_on_the_fast_path(backend):
    n, d1 = 12, 35
    field = supersingular_field(2**130 * d1 * (2**n - d1), backend)
    curves, kernel, points, expected = diamond(field, n, d1, random.Random(5))
    for options in METHODS:
        for generators, extra in (kernel, True), ([4 * T for T in kernel], False):
            Phi = iso.ProductIsogeny(curves, generators, n, points, extra, **options)
            assert Phi.is_generic() and summary(Phi, Phi.images) == expected


def weil_pairing(P, Q, exponent):
    """The Weil pairing of two points of order 2^exponent, by Miller's algorithm."""

    def miller(P, Q):
        value, A = P.curve().base_field()(1), P.curve().A
        for _ in range(exponent - 1):
            slope, R = (3 * P.x() ** 2 + 2 * A * P.x() + 1) / (2 * P.y()), 2 * P
            value, P = value**2 * (Q.y() - P.y() - slope * (Q.x() - P.x())) / (Q.x() - R.x()), R
        return value**2 * (Q.x() - P.x())

    return miller(P, Q) / miller(Q, P)


def random_kernel(curves, n, exponent, rng, isotropic=True):
    """Generators of order 2^exponent, of any shape, and a symplectic basis of the torsion they lie in."""
    (P, Q), (R, S) = (basis(E, exponent, rng) for E in curves)
    order = 2**exponent
    first, second = weil_pairing(P, Q, exponent), weil_pairing(R, S, exponent)
    S = next(k for k in range(order) if second**k == first) * S
    while True:
        # Sparse and even entries make diagonal steps common.
        u, v = ([rng.randrange(order) << rng.choice([0, 0, 0, 1, n]) for _ in range(4)] for _ in range(2))
        independent = len({(0, 0, 0, 0), tuple(x % 2 for x in u), tuple(x % 2 for x in v)}) == 3
        pairing = u[0] * v[1] - u[1] * v[0] + u[2] * v[3] - u[3] * v[2]
        if independent and (pairing % 2**n == 0) == isotropic:
            return [Pair((a * P + b * Q, c * R + d * S)) for a, b, c, d in (u, v)], (P, Q, R, S)


def supersingular_curves(field):
    p, rng = field.characteristic(), random.Random(0)
    curves = (
        iso.MontgomeryCurve(field, (a, b)) for a in range(p) for b in range(p) if b or a not in (2, p - 2)
    )
    return [E for E in curves if all(((p + 1) * random_point(E, rng)).is_zero() for _ in range(6))]


def check_random_kernel(curves, n, exponent, rng):
    """Returns whether it splits, and whether on the fast path."""
    kernel, (P, Q, R, S) = random_kernel(curves, n, exponent, rng)
    exact = [2 ** (exponent - n) * T for T in kernel]
    zero = [E.zero() for E in curves]
    points = [Pair(pair) for pair in [(P, zero[1]), (Q, zero[1]), (zero[0], R), (zero[0], S)]]
    points += [Pair(random_point(E, rng) for E in curves) for _ in range(2)]
    Phi = iso.ProductIsogeny(curves, exact, n, points, extra_torsion=False)
    flipped = [T[::-1] for T in (exact[1], exact[0] + exact[1])]
    others = [iso.ProductIsogeny(curves[::-1], flipped, n, [T[::-1] for T in points], extra_torsion=False)]
    if exponent == n + 2:
        others += [iso.ProductIsogeny(curves, kernel, n, points, **options) for options in METHODS]
    assert all(other.is_split() == Phi.is_split() for other in others)
    if Phi.is_split():
        assert all(summary(other, other.images) == summary(Phi, Phi.images) for other in others)
        assert all(X.is_zero() for T in exact for X in Phi(T))
        images = [
            Pair(pair)
            for pair in zip(*(with_signs(lambda T, k=k: Phi(T)[k], points) for k in (0, 1)), strict=True)
        ]
        for _ in range(6):
            weights = [rng.randrange(8) << rng.randrange(exponent) for _ in points]
            source, image = (
                sum((w * T for w, T in zip(weights, group, strict=True)), 0 * group[0])
                for group in (points, images)
            )
            assert Phi(source) == tuple(X.x_point() for X in image)
        # The dual isogeny returns to the domain, and the two compose to 2^n.
        halves = [2 ** (exponent - n) * T for T in images[:4]]
        dual = next(
            pair
            for pair in itertools.combinations(halves, 2)
            if len({0 * pair[0], *(2 ** (n - 1) * T for T in pair)}) == 3
        )
        back = iso.ProductIsogeny(Phi.codomain(), dual, n, images, extra_torsion=False)
        multiples = [2**n * T for T in points]
        assert summary(back, back.images) == Counter(
            invariants(E, [T[side] for T in multiples]) for side, E in enumerate(curves)
        )
    return Phi.is_split(), others[-1].is_generic()


@pytest.mark.parametrize(("p", "torsion"), [(7, 3), (11, 2), (23, 3), (31, 5), (47, 4), (127, 7)])
def test_any_kernel_at_small_primes(p, torsion):
    rng, curves = random.Random(p), supersingular_curves(iso.GF(p, 2))
    seen = set()
    for _ in range(80):
        n = rng.randint(1, torsion)
        exponent = n + 2 if n + 2 <= torsion else n
        seen.add(check_random_kernel(rng.choices(curves, k=2), n, exponent, rng)[0])
    assert seen == {False, True}


@pytest.mark.parametrize("p", [127, 2**61 - 1])
def test_a_kernel_that_is_not_isotropic_is_always_named(p):
    rng, field = random.Random(p), iso.GF(p, 2)
    curves = [iso.MontgomeryCurve(field, A) for A in (0, 6)]
    for _ in range(100):
        n = rng.randint(1, 5)
        kernel, _ = random_kernel(curves, n, n + 2, rng, isotropic=False)
        for generators, extra in (kernel, True), ([4 * T for T in kernel], False):
            with pytest.raises(iso.NotIsotropicError):
                iso.ProductIsogeny(curves, generators, n, extra_torsion=extra, **rng.choice(METHODS[:3]))


def test_ordinary_curves_over_a_prime_field():
    """Diamonds of degrees 1 + 3 on every curve over F_97 and F_193 with enough rational torsion."""
    found = 0
    for p, A in ((q, a) for q in (97, 193) for a in range(q) if a not in (2, q - 2)):
        E, roots = iso.MontgomeryCurve(iso.GF(p), A), {y * y % p: y for y in range(p)}
        values = ((x, (x**3 + A * x * x + x) % p) for x in range(p))
        points = [E(x, sign * roots[f]) for x, f in values if f in roots for sign in (1, -1)]
        fours = {2 * P: P for P in points if (4 * P).is_zero() and not (2 * P).is_zero()}
        threes = [P for P in points if (3 * P).is_zero()]
        if len(fours) < 3 or not threes:
            continue
        g, sources = E.isogeny(threes[0], 3), [*list(fours.values())[:2], *points[::17]]
        pairs = list(zip(sources, g.map(sources), strict=True))
        try:
            Phi = iso.ProductIsogeny((E, g.codomain()), pairs[:2], 2, pairs, extra_torsion=False)
        except iso.NotRationalError:
            continue
        zeros = [E.zero()] * len(sources)
        expected = [invariants(E, [4 * P for P in sources]), invariants(g.codomain(), zeros)]
        assert summary(Phi, Phi.images) == Counter(expected)
        found += 1
    assert found


@pytest.fixture(scope="module")
def example():
    curves, kernel, points, _ = diamond(supersingular_field(2**70 * 35 * 29), 6, 35, random.Random(1))
    return curves, kernel, points


def test_refusals(example):
    curves, (P, Q), points = example
    odd = Pair(cyclic_kernel(E, 5, random.Random(2)) for E in curves)
    other = iso.MontgomeryCurve(iso.GF(31, 2), 0)
    for error, words, arguments in [
        (iso.KernelError, "second must have order 2.8, but its order is smaller", (curves, (P, 2 * Q), 6)),
        (iso.KernelError, "first must have order 2.7, but its order does not divide", (curves, (P, Q), 5)),
        (iso.KernelError, "first must have order", (curves, (P + odd, Q), 6)),
        (iso.KernelError, "first must have order", (curves, (0 * P, Q), 6)),
        (iso.DependentGeneratorsError, "dependent", (curves, (P, 3 * P + 2 * Q), 6)),
        (iso.NotIsotropicError, "isotropic", (curves, (P, (Q[0], 33 * Q[1])), 6)),
        (iso.MismatchError, "another curve", (curves[::-1], (P, Q), 6)),
        (iso.MismatchError, "another curve", (curves, (P, Q), 6, [points[8][::-1]])),
        (iso.MismatchError, "field", ((curves[0], other), (P, Q), 6)),
        (iso.InputError, "at least 1", (curves, (P, Q), 0)),
        (iso.InputError, "at most", (curves, (P, Q), 10**9)),
        (iso.InputError, "two entries", (curves, (P, Q, P), 6)),
        (iso.InputTypeError, "a point", (curves, (P, [R.x_point() for R in Q]), 6)),
    ]:
        with pytest.raises(error, match=words):
            iso.ProductIsogeny(*arguments)


def test_a_jacobian_is_found_on_the_fast_path(example):
    curves, (P, Q), points = example
    Phi = iso.ProductIsogeny(curves, (2 * P, 2 * Q), 5, points)
    assert Phi.is_generic() and not Phi.is_split()
    for ask in Phi.codomain, lambda: Phi.images, lambda: Phi(points[0]):
        with pytest.raises(iso.NotSplitError):
            ask()


def test_command_line(example):
    curves, kernel, points = example

    def encode(pairs):
        return [
            [None if P.is_zero() else [P.x().coefficients(), P.y().coefficients()] for P in T] for T in pairs
        ]

    def decode(element):
        return element and field([int(part, 16) for part in element])

    field = curves[0].base_field()
    case = {"p": field.characteristic(), "n": 6, "curves": [E.A.coefficients() for E in curves]}
    case |= {"kernel": encode(kernel), "points": encode(points)}
    exact = case | {"kernel": encode(4 * T for T in kernel), "extra_torsion": False}
    bad = [case | {"points": [[[1, 1], None]]}, case | {"curves": [0]}, case | {"kernel": [[1, 2], None]}]
    result = CliRunner().invoke(
        main, ["product", "-", "--json"], "\n".join(map(json.dumps, [*bad, case, exact]))
    )
    *errors, answer, other = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1 and all("error" in line for line in errors)
    assert errors[0]["error"] == "the first component of point 1 is not on its curve"
    Phi = iso.ProductIsogeny(curves, kernel, 6, points)
    assert [decode(factor["A"]) for factor in answer["codomain"]] == [E.A for E in Phi.codomain()]
    assert [list(map(decode, T)) for T in answer["images"]] == [[X.x() for X in T] for T in Phi.images]
    assert {decode(factor["j"]) for factor in other["codomain"]} == {E.j_invariant() for E in Phi.codomain()}
    assert "codomain 2: j = " in CliRunner().invoke(main, ["product", "-"], json.dumps(case)).stdout


@pytest.mark.parametrize("extra_torsion", [True, False])
def test_the_codomains_model_depends_on_no_backend_option_or_pickle(extra_torsion):
    def results(backend):
        field = supersingular_field(2**200 * 3 * 125, backend)
        curves, kernel, points, _ = diamond(field, 7, 3, random.Random(1))
        kernel = kernel if extra_torsion else [4 * generator for generator in kernel]
        for options in METHODS:
            Phi = iso.ProductIsogeny(curves, kernel, 7, points, extra_torsion, **options)
            yield from ((each.codomain(), each.images) for each in (Phi, pickle.loads(pickle.dumps(Phi))))

    assert len({result for backend in iso.backends() for result in results(backend)}) == 1
