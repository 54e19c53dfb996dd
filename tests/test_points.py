"""The group law, against affine formulas on integers, for every pair of points of small curves."""

import pytest

import isogenie as iso


def affine_sum(p, A, P, Q):
    if P is None or Q is None:
        return P or Q
    (x, y), (u, v) = P, Q
    if x == u and (y + v) % p == 0:
        return None
    slope = (3 * x * x + 2 * A * x + 1) * pow(2 * y, -1, p) if P == Q else (v - y) * pow(u - x, -1, p)
    w = (slope * slope - A - x - u) % p
    return w, (slope * (x - w) - y) % p


@pytest.mark.parametrize(("p", "A"), [(3, 0), (5, 0), (23, 0), (23, 6), (29, 7), (31, 6)])
def test_every_sum_and_multiple(p, A):
    E = iso.MontgomeryCurve(iso.GF(p), A)
    points = {(x, y): E(x, y) for x in range(p) for y in range(p) if (y * y - x**3 - A * x * x - x) % p == 0}
    points[None] = E.zero()
    assert len(set(points.values())) == len(points)
    for P, point in points.items():
        for Q, other in points.items():
            assert point + other == points[affine_sum(p, A, P, Q)]
            assert (point + other) - other == point
            assert (point == other) == (P == Q)
        multiple = None
        for n in range(len(points) + 2):
            assert n * point == -(point * -n) == points[multiple]
            assert ((n * point).x(), (n * point).y()) == (multiple or (None, None))
            assert (n * point).x_point() == n * point.x_point()
            multiple = affine_sum(p, A, multiple, P)


def test_infinity_is_zero_as_in_sage():
    E = iso.MontgomeryCurve(iso.GF(83), 0)
    P, origin, zero = E(2, 33), E(0, 0), E.zero()
    assert sum([P, P, origin]) == 2 * P + origin and 0 - P == -P and P - 0 == P
    for point in P, origin, zero:
        for kind in point, point.x_point():
            assert bool(kind) == (kind != 0) == (kind not in {0}) == (point is not zero)
            assert kind != 1
    with pytest.raises(TypeError):
        P + 1


def test_refusals():
    E = iso.MontgomeryCurve(iso.GF(83), 0)
    assert E.lift_x(2) in (E(2, 33), E(2, -33))
    with pytest.raises(iso.NotOnCurveError):
        E(2, 34)
    with pytest.raises(iso.NotOnCurveError):
        E.lift_x(-2)
    with pytest.raises(iso.MismatchError):
        E(0, 0) + iso.MontgomeryCurve(iso.GF(83), 1)(0, 0)


def test_either_kind_of_point_is_a_kernel():
    E = iso.MontgomeryCurve(iso.GF(83), 0)
    assert E.isogeny(12 * E(2, 33), 7).codomain() == E.isogeny(12 * E.x_point(2), 7).codomain()
