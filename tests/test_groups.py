"""Counts, generators, bases, pairings and logarithms on any curve, against PARI."""

import random
from itertools import product
from math import prod

import pytest
from oracle import pari
from random_curves import LARGE_FIELDS, SMALL_FIELDS, Pari, all_points, field, random_curves, random_element

import isogenie as iso

fields = pytest.mark.parametrize(("p", "degree"), SMALL_FIELDS + LARGE_FIELDS)


def check_generators(E, oracle):
    group = [int(n) for n in pari.ellgroup(oracle.curve)]
    generators = E.gens()
    assert E.order() == prod(group)
    assert [oracle.order(P) for P in generators] == [P.order() for P in generators] == group
    if len(group) == 2:
        assert pari.fforder(oracle.weil(*generators, group[0]), group[0]) == group[1]
    return group


def check_basis(E, basis, N):
    P, Q = basis
    assert N * P == N * Q == E(0)
    assert pari.fforder(Pari(E).weil(P, Q, N), N) == N


@fields
def test_groups_and_bases(p, degree):
    for E in random_curves(field(p, degree), 14):
        oracle = Pari(E)
        assert E.is_supersingular() == bool(pari.ellissupersingular(oracle.curve)) != E.is_ordinary()
        smaller = [*check_generators(E, oracle), 1, 1][1]
        for N in {smaller, *range(1, 9)}:
            if smaller % N:
                pytest.raises(iso.TorsionError, E.torsion_basis, N)
            else:
                check_basis(E, E.torsion_basis(N), N)
        twist = E.quadratic_twist()
        assert twist.order() == pari.ellcard(Pari(twist).curve) == E.order() + 2 * E.trace_of_frobenius()
        for P in twist.gens():
            assert E.x_point(P).order() == P.order()


@fields
def test_orders_and_logarithms(p, degree):
    rng = random.Random(p)
    for seed, E in enumerate(random_curves(field(p, degree), 14)):
        P = rng.choice([1, 2, 3]) * E.random_point(seed)
        Q = rng.choice([1, 2, 3]) * E.random_point(seed + 100)
        order = P.order()
        assert order == Pari(E).order(P) and P.has_order(order) and not P.has_order(2 * order)
        k = rng.getrandbits(70)
        assert (k * P).log(P) == iso.discrete_log(k * P, P, ord=6 * order) == k % order
        for width in 0, 5, 1000, 2**30, 2**60:
            low = k - rng.randint(0, width)
            assert iso.discrete_log(k * P, P, bounds=(low, low + width)) == low + (k - low) % order
        if order > 2:
            pytest.raises(iso.TorsionError, iso.discrete_log, k * P, P, bounds=(k + 1, k + order - 1))
        R = k * P + rng.getrandbits(70) * Q
        a, b = R.log([P, Q])
        assert a * P + b * Q == R and a < order and b < Q.order()


@fields
def test_orders_and_logarithms_of_elements(p, degree):
    K = field(p, degree)
    rng = random.Random(p)
    oracle = Pari(random_curves(K, 1)[0])
    for z in filter(None, (random_element(K, rng) ** rng.choice([1, 2, 12, p - 1]) for _ in range(10))):
        order = z.multiplicative_order()
        k = rng.getrandbits(70)
        assert order == pari.fforder(oracle.element(z)) and (z**k).log(z) == k % order
        assert iso.discrete_log(z**-k, z, bounds=(-k - 2**27, 0)) == -k - 2**27 // order * order


@pytest.mark.parametrize(("p", "k"), [(3, 21), (7, 13), (101, 7), (1009, 5), (257, 4)])
def test_counts_in_a_small_characteristic(p, k):
    for E in random_curves(iso.GF(p, k), 3):
        assert E.order() == pari.ellcard(Pari(E).curve)


@pytest.mark.parametrize(("p", "degree"), [(3, 1), (5, 1), (7, 1), (13, 1), (3, 2)])
def test_every_pairing_and_logarithm_of_tiny_curves(p, degree):
    for E in random_curves(field(p, degree), 7):
        oracle = Pari(E)
        points = E.points()
        assert len(points) == E.order() and set(points) == set(all_points(E))
        for P, Q in product(points, points):
            multiples = [k * P for k in range(P.order())]
            if Q in multiples:
                assert Q.log(P) == multiples.index(Q)
            else:
                pytest.raises(iso.TorsionError, Q.log, P)
            for N in (N for N in (1, 2, 3, 4, 6, 8, 12, E.order()) if N % len(multiples) == 0):
                if N * Q == 0:
                    assert oracle.element(P.weil_pairing(Q, N)) == oracle.weil(P, Q, N), (E, P, Q, N)
                for k in (k for k in (1, 2, 3) if (oracle.q**k - 1) % N == 0):
                    raw = pari.elltatepairing(oracle.curve, oracle.point(P), oracle.point(Q), N)
                    assert oracle.element(P.tate_pairing(Q, N, k, oracle.q)) == raw ** (
                        (oracle.q**k - 1) // N
                    )


@pytest.mark.parametrize("p", [2**13 * 3**7 - 1, 2**61 - 1, 2**64 - 59])
def test_every_twist_of_a_supersingular_curve(p):
    traces = set()
    for K in field(p, 1), field(p, 2):
        rng = random.Random(p)
        for shape in [(1, 0)] * (p % 4 == 3) + [(0, 1)] * (p % 3 == 2):
            for _ in range(12):
                d = random_element(K, rng)
                E = iso.EllipticCurve(K, [d * c for c in shape]).change_weierstrass_model(2, 3, 5, 7)
                assert E.order() == pari.ellcard(Pari(E).curve) and E.is_supersingular()
                if E.trace_of_frobenius() not in traces:
                    traces.add(E.trace_of_frobenius())
                    check_generators(E, Pari(E))


@pytest.mark.parametrize("degree", [17, 18])
def test_supersingular_curves_in_characteristic_3(degree):
    K = field(3, degree)
    rng = random.Random(degree)
    for _ in range(12):
        E = iso.EllipticCurve(K, [random_element(K, rng) ** 2 * rng.choice([1, -1]), random_element(K, rng)])
        assert E.is_supersingular() and E.order() == pari.ellcard(Pari(E).curve)


@pytest.mark.parametrize("kind", [iso.MontgomeryCurve, lambda K, A: iso.EllipticCurve(K, [-11, -14])])
def test_large_bases_on_a_curve_and_its_twist(kind):
    p = 2**216 * 3**137 - 1
    E = kind(iso.GF(p, 2), 6)
    assert E.order() == (p + 1) ** 2
    P, Q = E.torsion_basis(n=2**100 * 3**50)
    check_basis(E, (P, Q), 2**100 * 3**50)
    R = E.random_point(1)
    assert Pari(E).element(P.tate_pairing(R, p + 1)) == Pari(E).tate(P, R, p + 1)
    assert (5**40 * P - Q).log([P, Q]) == (5**40, 2**100 * 3**50 - 1)
    # p - 1 is not smooth.
    P, Q = E.torsion_basis(p - 1, twist=True)
    root = P.weil_pairing(Q, n=p - 1)
    assert P in E.quadratic_twist() and root ** (p - 1) == 1 != root ** ((p - 1) // 2)
    assert E.x_point(P) not in E and (p - 1) * E.x_point(P) == 0 and 3 * E.x_point(P) == E.x_point(3 * P)


@pytest.mark.parametrize(
    ("p", "degree"), [(2**48 + 21, 1), (2**64 + 13, 1), (2**28 + 3, 2), (2**80 - 65, 1), (3, 23)]
)
def test_large_counts(p, degree):
    for E in random_curves(field(p, degree), 2):
        check_generators(E, Pari(E))


def test_a_prime_of_36_bits_in_a_logarithm():
    prime = 2**36 + 31
    p = next(p for p in range(4 * prime - 1, 2**50, 4 * prime) if pari.isprime(p))
    P, Q = iso.MontgomeryCurve(iso.GF(p, 2), 0).torsion_basis(prime)
    fractions = []
    assert (-5 * P).log(P, progress=fractions.append) == prime - 5
    assert 0 < fractions[-1] < 1 and fractions == sorted(fractions)
    assert (3**22 * P - Q).log((P, Q)) == (3**22, prime - 1)


def test_an_order_that_is_set():
    p = 2**255 - 19
    prime = 2**252 + 27742317777372353535851937790883648493
    M = iso.MontgomeryCurve(iso.GF(p), 486662)
    for E in M, M.short_weierstrass_model():
        P = 8 * E.random_point(1)
        assert not E.is_supersingular() and (prime * E.random_point(2)).order() in (1, 2, 4, 8)
        with pytest.raises(iso.UnknownOrderError, match="set_order"):
            E.order()
        with pytest.raises(iso.TorsionError, match="Hasse"):
            E.set_order(prime)
        with pytest.raises(iso.TorsionError, match="not the curve's order"):
            E.set_order(8 * prime + 8)
        assert iso.discrete_log(123456 * P, P, bounds=(0, 2**20), operation="+") == 123456
        E.set_order(8 * prime)
        assert P.order() == prime and [G.order() for G in E.gens()] == [8 * prime]
        assert E.order(extension_degree=2) == 8 * prime * E.quadratic_twist().order()
        with pytest.raises(iso.LimitError, match="2\\^48"):
            (5 * P).log(P)
        with pytest.raises(iso.LimitError, match="2\\^48"):
            iso.discrete_log(5 * P, P, bounds=(0, 2**60))


def test_a_smooth_order_needs_no_count():
    # The curve is ordinary, and its Frobenius is 1 + N·i, so that N kills a whole plane of points.
    N = next(
        N for N in range(2**60 * 1021 * 100003, 2**100, 2**60 * 1021 * 100003) if pari.isprime(N * N + 1)
    )
    curves = (iso.EllipticCurve(iso.GF(N * N + 1), [a, 0]) for a in range(1, 99))
    E = next(E for E in curves if N * E.random_point(1) == 0).change_weierstrass_model(1, 2, 3, 4)
    P = E.random_point(2)
    assert P.order() == pari.ellorder(Pari(E).curve, Pari(E).point(P), N)


E = iso.EllipticCurve(iso.GF(103), [18, 11])
P = E(49, 35)


@pytest.mark.parametrize(
    ("action", "error", "cause"),
    [
        (lambda: E.set_order(100), iso.TorsionError, "not the curve's order"),
        (lambda: E.set_order(-95), iso.TorsionError, "Hasse"),
        (lambda: E.order(extension_degree=0), iso.InputError, "positive"),
        (lambda: E.order(extension_degree=10**6), iso.LimitError, "bits"),
        (lambda: E.order(progress=1), iso.InputTypeError, "progress"),
        (lambda: E.torsion_basis(), iso.InputTypeError, "once"),
        (lambda: E.torsion_basis(2, above_origin="P"), iso.InputError, "above_origin"),
        (lambda: E.x_point(iso.EllipticCurve(j=iso.GF(103)(5))(0)), iso.MismatchError, "another curve"),
        (lambda: iso.MontgomeryCurve(iso.GF(2**31 - 1), 0).points(), iso.LimitError, "2\\^20"),
        (lambda: P.tate_pairing(P, 5, 2), iso.TorsionError, "roots of unity"),
        (lambda: P.tate_pairing(P, 5, 4, 101), iso.InputError, "subfield"),
        (lambda: P.tate_pairing(P, 5, 0), iso.InputError, "contain"),
        (lambda: iso.discrete_log(P, P, operation="*"), iso.InputError, "operation"),
        (lambda: iso.discrete_log(P, P, bounds=(3, 2)), iso.InputError, "lower bound"),
        (lambda: iso.discrete_log(P, P, bounds=(3,)), iso.InputError, "pair"),
        (lambda: iso.discrete_log(P, P, ord=7, bounds=(0, 9)), iso.TorsionError, "does not divide"),
        (lambda: iso.discrete_log(4, 2), iso.InputTypeError, "element"),
        (lambda: iso.discrete_log(iso.GF(7)(1), 0, bounds=(0, 9)), iso.TorsionError, "zero"),
        (lambda: iso.GF(7)(0).multiplicative_order(), iso.TorsionError, "zero"),
        (lambda: iso.GF(7)(0).log(3), iso.TorsionError, "no logarithm"),
    ],
)
def test_bad_input_is_named(action, error, cause):
    with pytest.raises(error, match=cause):
        action()
