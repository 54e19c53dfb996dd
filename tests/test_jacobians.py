"""Jacobians of genus 2, against Richelot's formulas and Clebsch's transvectants."""

import itertools
import pickle
import random
from math import comb, factorial, perm

import pytest
from test_kani import kani, sample
from test_product import summary, supersingular_field

import isogenie as iso

FIELD = supersingular_field(2**40 * 81 * 175)


def product(f, g):
    """Binary forms are lists of coefficients, by the power of x."""
    terms = range(len(f) + len(g) - 1)
    return [sum(f[i] * g[k - i] for i in range(len(f)) if 0 <= k - i < len(g)) for k in terms]


def transvectant(f, g, k):
    def derivative(h, x, z):
        degree = len(h) - 1
        return [h[i] * perm(i, x) * perm(degree - i, z) for i in range(x, degree - z + 1)]

    m, n = len(f) - 1, len(g) - 1
    terms = [product(derivative(f, k - j, j), derivative(g, j, k - j)) for j in range(k + 1)]
    scale = FIELD(factorial(m - k) * factorial(n - k)) / (factorial(m) * factorial(n))
    return [
        scale * sum((-1) ** j * comb(k, j) * c for j, c in enumerate(column))
        for column in zip(*terms, strict=True)
    ]


def igusa_clebsch(f):
    """Of a sextic form, by the formulas in Mestre's "Construction de courbes de genre 2"."""
    i = transvectant(f, f, 4)
    y1 = transvectant(f, i, 4)
    y3 = transvectant(i, transvectant(i, y1, 2), 2)
    (A,), (B,), (D,) = transvectant(f, f, 6), transvectant(i, i, 4), transvectant(y3, y1, 2)
    (C,) = transvectant(i, transvectant(i, i, 2), 4)
    I10 = (
        -62208 * A**5
        + 972000 * A**3 * B
        + 1620000 * A**2 * C
        - 3037500 * A * B**2
        - 6075000 * B * C
        - 4556250 * D
    )
    return -120 * A, -720 * A**2 + 6750 * B, 8640 * A**3 - 108000 * A * B + 202500 * C, I10


def absolute(f):
    I2, I4, I6, I10 = igusa_clebsch(f)
    return I2**5 / I10, I2**3 * I4 / I10, I2**2 * I6 / I10


def linear_factors(J):
    return [[FIELD(1), FIELD(0)]] + [[-FIELD(root), FIELD(1)] for root in (0, 1, *J.rosenhain_invariants())]


def matchings(items):
    if not items:
        yield []
    for k in range(1, len(items)):
        yield from ([(items[0], items[k]), *rest] for rest in matchings(items[1:k] + items[k + 1 :]))


def richelot_neighbours(J):
    """The absolute invariants of the 15 quotients, of which none may be a product."""
    for matching in matchings(linear_factors(J)):
        quadratics = [product(*pair) for pair in matching]
        h1, h2, h3 = (transvectant(*pair, 1) for pair in itertools.combinations(quadratics, 2))
        yield absolute(product(product(h1, h2), h3))


@pytest.fixture(scope="module")
def chain():
    """The curves and generators of a chain of eight steps that splits at its end."""
    f, g, kernel = kani(FIELD, 8, 81, random.Random(1))
    return (f.codomain(), g.codomain()), kernel


def prefix(chain, n, **options):
    curves, kernel = chain
    return iso.ProductIsogeny(curves, [2 ** (8 - n) * T for T in kernel], n, **options)


def test_invariants_are_those_of_the_rosenhain_curve(chain):
    J = prefix(chain, 3).jacobian()
    sextic = [FIELD(1)]
    for factor in linear_factors(J):
        sextic = product(sextic, factor)
    assert J.igusa_clebsch_invariants() == igusa_clebsch(sextic) and J.absolute_invariants() == absolute(
        sextic
    )


def test_steps_are_richelot_isogenies(chain):
    J = prefix(chain, 4).jacobian()
    neighbours, T = set(richelot_neighbours(J)), J.two_torsion()
    quotients = {}
    for i, j in itertools.combinations(range(1, 16), 2):
        try:
            quotients[frozenset([i, j, i ^ j])] = J.isogeny((T[i], T[j]), 1).codomain().absolute_invariants()
        except iso.NotIsotropicError:
            assert (i >> 2 & j).bit_count() % 2 != (j >> 2 & i).bit_count() % 2
    assert len(quotients) == len(neighbours) == 15 and set(quotients.values()) == neighbours
    assert {prefix(chain, n).jacobian().absolute_invariants() for n in (3, 5)} < neighbours


def test_radical_steps_branch_eight_ways_and_do_not_go_back(chain):
    J = prefix(chain, 3).jacobian()
    steps = [J.radical_step(signs) for signs in itertools.product([0, 1], repeat=3)]
    assert len(set(steps)) == 8
    assert {K.absolute_invariants() for K in steps} == {prefix(chain, 4).jacobian().absolute_invariants()}
    further = [K.radical_step((0, 0, 0)) for K in steps]
    forward = set(richelot_neighbours(steps[0])) - {J.absolute_invariants()}
    assert {K.absolute_invariants() for K in further} < forward
    assert len({K.radical_step((0, 0, 0)).absolute_invariants() for K in further}) == 8
    with pytest.raises(iso.SplitError):
        prefix(chain, 7).jacobian().radical_step((0, 0, 0))


@pytest.mark.parametrize("n", [1, 2, 5, 7])
def test_a_chain_goes_on_from_its_jacobian(chain, n):
    curves, kernel = chain
    points = [sample(curves, random.Random(seed)) for seed in range(3)]
    whole = iso.ProductIsogeny(curves, kernel, 8, points)
    exact = [2 ** (10 - n) * T for T in kernel]
    for first in prefix(chain, n), iso.ProductIsogeny(curves, exact, n, extra_torsion=False):
        J, images = first.jacobian(), first.map_to_kummer(points)
        assert [J(R.coordinates()) for R in images] == images
        assert first.map_to_kummer([8 * R for R in points]) == [R.double(3) for R in images]
        second = J.isogeny(first.map_to_kummer([4 * T for T in kernel]), 8 - n)
        assert second.is_split() and summary(second, second.map(images)) == summary(whole, whole.images)


def test_a_chain_between_jacobians(chain):
    first, R = prefix(chain, 2), sample(chain[0], random.Random(2))
    *generators, S = first.map_to_kummer([*(16 * T for T in chain[1]), R])
    second = first.jacobian().isogeny(generators, 4)
    J = second.codomain()
    assert J.absolute_invariants() == prefix(chain, 6).jacobian().absolute_invariants()
    assert all(T.is_zero() for T in second.map(generators))
    assert second(S.double()) == second(S).double() == J(second(S).double().coordinates())
    loaded, point, surface = pickle.loads(pickle.dumps((second, S, J)))
    assert (loaded(point), surface) == (second(S), J)


def test_refusals(chain):
    J, K = (prefix(chain, n).jacobian() for n in (2, 3))
    T = J.two_torsion()
    for error, words, call in [
        (iso.SplitError, "product", prefix(chain, 8).jacobian),
        (iso.SplitError, "product", lambda: prefix(chain, 8).map_to_kummer([])),
        (iso.InputError, "even theta constant", lambda: iso.Jacobian(FIELD, [1, 2, 3, 6])),
        (iso.InputError, "four entries", lambda: iso.Jacobian(FIELD, [1, 2, 3])),
        (iso.NotOnCurveError, "Kummer surface", lambda: J([1, 2, 3, 4])),
        (iso.NotOnCurveError, "Kummer surface", lambda: J([0, 0, 0, 0])),
        (iso.MismatchError, "another Jacobian", lambda: K.isogeny(T[1:3], 1)),
        (iso.KernelError, "order 2.2, but its order is smaller", lambda: J.isogeny(T[1:3], 2)),
        (iso.DependentGeneratorsError, "dependent", lambda: J.isogeny((T[1], T[1]), 1)),
        (iso.InputError, "at least 1", lambda: J.isogeny(T[1:3], 0)),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_isogenies_are_equal_by_their_kernels_and_signs_are_bits():
    J = iso.Jacobian(iso.GF(103, 2), [1, 2, 3, 5])
    T = J.two_torsion()
    f = J.isogeny((T[1], T[2]), 1)
    assert f == J.isogeny((T[3], T[1]), 1) == pickle.loads(pickle.dumps(f))
    assert hash(f) == hash(J.isogeny((T[3], T[1]), 1)) and f != J.isogeny((T[4], T[8]), 1)
    for signs in [0, 1, 2], [1, -1, 1]:
        with pytest.raises(iso.InputError, match="0 or 1"):
            J.radical_step(signs)
