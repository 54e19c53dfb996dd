"""Orders, bases, pairings and logarithms, against PARI."""

import random
from contextlib import suppress
from itertools import product

import pytest
from oracle import Oracle, all_curves, all_points, pari

import isogenie as iso

# Supersingular curves: (p, i^2, A, the exponent of the group, some N).
CURVES = [
    (431, -1, 0, 432, [1, 2, 3, 4, 16, 27, 432]),
    (2**61 - 1, -1, 6, 2**61, [2**61, 2**30]),
    (2**13 * 3**7 - 1, -1, 6, 2**13 * 3**7, [2**13, 3**7, 2**13 * 3**7, 18]),
    (4 * 3 * 5 * 7 * 11 * 13 * 17 * 19 - 1, -1, 0, 19399380, [19, 3 * 5 * 7 * 11, 19399380]),
    (2**216 * 3**137 - 1, -1, 6, 2**216 * 3**137, [2**216, 3**137, 2**100 * 3**50]),
    (5 * 2**127 + 1, 3, None, 5 * 2**127, [2**127, 40]),
    (5 * 2**248 - 1, -1, 0, 5 * 2**248, [2**248, 5 * 2**17]),
]
CASES = [(p, n, A, M, N) for p, n, A, M, orders in CURVES for N in orders]
cases = pytest.mark.parametrize(("p", "nonresidue", "A", "M", "N"), CASES, ids=range(len(CASES)))


def curve(p, nonresidue, A, backend=None):
    """A = None stands for j = 0."""
    K = iso.GF(p, 2, nonresidue=nonresidue, backend=backend)
    return iso.MontgomeryCurve.from_j_invariant(K, 0) if A is None else iso.MontgomeryCurve(K, A)


@cases
def test_bases_pairings_and_logarithms(p, nonresidue, A, M, N):
    E, rng = curve(p, nonresidue, A), random.Random(N)
    oracle, (P, Q) = Oracle(E), E.torsion_basis(N)
    assert pari.fforder(oracle.weil(P, Q, N), N) == N
    assert P.order(M) == Q.order() == N
    if N % 2 == 0:
        assert N // 2 * Q == N // 2 * E.torsion_basis(N, above_origin="P")[0] == E(0, 0)
    for a, b in [(0, 0), (1, 0), (0, 1), (N // 2, 0), (N - 1, 1 % N)] + [
        (rng.randrange(N), rng.randrange(N)) for _ in range(3)
    ]:
        R, S = a * P + b * Q, E.random_point(a)
        assert R.log((P, Q), N) == (a % N, b % N)
        assert R.order(N) == pari.ellorder(oracle.curve, oracle.point(R), N)
        assert oracle.element(R.weil_pairing(Q, N)) == oracle.weil(R, Q, N)
        assert oracle.element(R.tate_pairing(S, N)) == oracle.tate(R, S, N)
        root = P.weil_pairing(Q, N)
        assert (root**a).log(root, N) == (root**a).log(root) == a % N
    assert (a * P).log(P, N) == a


@pytest.mark.parametrize(("p", "degree"), [(3, 1), (5, 1), (7, 1), (13, 1), (17, 1), (19, 1), (3, 2), (5, 2)])
def test_every_pairing_of_tiny_curves(p, degree):
    for E in all_curves(p, degree)[:5]:
        oracle, points, q = Oracle(E), all_points(E), p**degree
        for N in (1, 2, 3, 4, 6, 8, 9, 12):
            torsion = [P for P in points if (N * P).is_zero()]
            for P, Q in product(torsion, points):
                if Q in torsion:
                    assert oracle.element(P.weil_pairing(Q, N)) == oracle.weil(P, Q, N), (E, P, Q, N)
                else:
                    with pytest.raises(iso.TorsionError):
                        P.weil_pairing(Q, N)
                if (q - 1) % N == 0:
                    assert oracle.element(P.tate_pairing(Q, N)) == oracle.tate(P, Q, N), (E, P, Q, N)


@pytest.mark.parametrize(
    ("p", "degree"),
    [(p, 1) for p in (3, 5, 7, 11, 13, 23, 83, 4099)] + [(p, 2) for p in (3, 5, 7, 13, 23, 67)],
)
def test_supersingularity_and_the_whole_torsion(p, degree):
    for E in all_curves(p, degree):
        supersingular = bool(pari.ellissupersingular(Oracle(E).curve))
        assert E.is_supersingular() == supersingular
        if supersingular and degree == 2:
            M = p + 1 if p % 4 == 3 else p - 1
            P, Q = E.torsion_basis(M)
            assert pari.fforder(Oracle(E).weil(P, Q, M)) == M
        elif degree == 2 and p < 30:
            for N in (4, 8, 12):
                with suppress(iso.TorsionError, iso.NotSupersingularError):
                    P, Q = E.torsion_basis(N)
                    assert pari.fforder(Oracle(E).weil(P, Q, N)) == N and E(0, 0) == N // 2 * Q


@pytest.mark.parametrize(("p", "degree"), [(3, 1), (5, 1), (23, 1), (29, 1), (3, 2), (7, 2), (13, 2)])
def test_a_curve_for_each_j_invariant(p, degree):
    curves = all_curves(p, degree)
    K, invariants = curves[0].base_field(), {E.j_invariant() for E in curves}
    for j in map(K, product(range(p), repeat=degree)):
        if j in invariants:
            assert iso.MontgomeryCurve.from_j_invariant(K, j).j_invariant() == j
        else:
            with pytest.raises(iso.NoMontgomeryFormError):
                iso.MontgomeryCurve.from_j_invariant(K, j)


def test_a_large_curve_from_its_j_invariant():
    K = iso.GF("2^216*3^137-1", 2)
    for A in (6, (3, 4)):
        j = iso.MontgomeryCurve(K, A).j_invariant()
        E = iso.MontgomeryCurve.from_j_invariant(K, j)
        assert (E.j_invariant(), E.is_supersingular()) == (j, A == 6)


@pytest.mark.parametrize("backend", [*iso.backends(), "ifma-model", "pmns"])
def test_no_backend_changes_a_result(backend):
    def results(E):
        P, Q = E.torsion_basis(2**9 * 27)
        R = E.random_point(7)
        return P, Q, R, P.weil_pairing(Q, 2**9 * 27), P.tate_pairing(R, 2**9 * 27)

    p = 2**216 * 3**137 - 1 if backend != "pmns" else 2**250 * 3**159 - 1
    assert results(curve(p, -1, 6, backend)) == results(curve(p, -1, 6, "portable"))


def test_the_sequence_of_points_is_frozen():
    E = curve(431, -1, 6)
    assert E.random_point(1) == E((56, 363), (109, 6))
    assert E.torsion_basis(432) == (E((284, 370), (188, 7)), E((279, 308), (430, 139)))


def test_random_points_cover_a_curve_evenly():
    E = iso.MontgomeryCurve(iso.GF(11), 0)
    points = [E.random_point(seed) for seed in range(2200)]
    assert all(150 < points.count(P) < 250 for P in all_points(E) if not P.is_zero())
    big = iso.MontgomeryCurve(iso.GF("2^127-1"), 0)
    assert big.random_point() != big.random_point()


def test_large_primes_in_orders_and_logarithms():
    prime = 4294967291
    p = next(p for p in range(4 * prime - 1, 2**50, 4 * prime) if pari.isprime(p))
    P, Q = curve(p, -1, 0).torsion_basis(prime)
    assert (123456789 * P - Q).log((P, Q), prime) == (123456789, prime - 1)
    E = iso.MontgomeryCurve(iso.GF(2**80 + 13), 7)
    oracle, R = Oracle(E), E.random_point(1)
    size = int(pari.ellcard(oracle.curve))
    assert max(pari.factor(size)[0]) > 2**32
    assert R.order(size) == pari.ellorder(oracle.curve, oracle.point(R))
    assert E(0, 0).order(2 * (2**61 - 1) * (2**89 - 1)) == 2


def test_logarithms_to_any_two_points():
    E, rng = curve(863, -1, 6), random.Random(1)
    for seed in range(60):
        P, Q = (rng.choice([1, 2, 3, 8, 9, 54, 96, 864]) * E.random_point(seed + k) for k in (0, 100))
        R = rng.randrange(864) * P + rng.randrange(864) * Q
        for a, b in R.log([P, Q]), R.log([P, Q], 864):
            assert a * P + b * Q == R and a < P.order() and b < Q.order()
    P, Q = E.torsion_basis(864)
    assert (101 * P + 29 * 18 * Q).log([P, 18 * Q]) == (101, 29)
    with pytest.raises(iso.TorsionError, match="no logarithm"):
        (P + 9 * Q).log([P, 18 * Q])


def test_refusals():
    E, ordinary = curve(431, -1, 6), curve(431, -1, (3, 4))
    (P, Q), R = E.torsion_basis(16), E.torsion_basis(27)[0]
    refusals = [
        (iso.TorsionError, "divide p \\+ 1", lambda: E.torsion_basis(5)),
        (iso.TorsionError, "Fp2", lambda: iso.MontgomeryCurve(iso.GF(431), 0).torsion_basis(3)),
        (iso.TorsionError, "not rational", lambda: ordinary.torsion_basis(27)),
        (iso.InputError, "positive", lambda: E.torsion_basis(0)),
        (iso.InputError, "positive", lambda: P.weil_pairing(Q, -16)),
        (iso.InputError, "above_origin", lambda: E.torsion_basis(4, above_origin="R")),
        (iso.LimitError, "bits", lambda: P.weil_pairing(Q, 1 << 40000)),
        (iso.TorsionError, "not in the N-torsion", lambda: P.weil_pairing(Q, 8)),
        (iso.TorsionError, "not in the N-torsion", lambda: R.log((P, Q), 16)),
        (iso.TorsionError, "not in the N-torsion", lambda: R.tate_pairing(P, 16)),
        (iso.TorsionError, "roots of unity", lambda: P.tate_pairing(Q, 16 * 7)),
        (iso.TorsionError, "no logarithm", lambda: Q.log((P, 2 * Q), 16)),
        (iso.TorsionError, "no logarithm", lambda: Q.log(P, 16)),
        (iso.TorsionError, "no logarithm", lambda: (R + P).log(P, 16)),
        (iso.TorsionError, "no logarithm", lambda: E.base_field()(7).log(-1, 2)),
        (iso.TorsionError, "does not divide", lambda: P.order(8)),
        (iso.TorsionError, "give a multiple", lambda: curve(2**61 - 1, -1, (3, 4)).random_point(1).order()),
        (iso.MismatchError, "another curve", lambda: P.weil_pairing(ordinary.zero(), 16)),
        (iso.InputTypeError, "point", lambda: P.weil_pairing(Q.x_point(), 16)),
        (iso.InputError, "pair", lambda: P.log((P, Q, Q), 16)),
    ]
    for error, message, call in refusals:
        with pytest.raises(error, match=message):
            call()
