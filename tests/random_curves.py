"""Seeded random fields and Weierstrass curves, and any curve of Isogenie inside PARI."""

import random
from itertools import product

from oracle import pari

import isogenie as iso

SMALL_FIELDS = [(3, 1), (5, 1), (7, 1), (13, 1), (31, 1), (3, 2), (5, 2), (7, 2), (3, 3), (5, 3), (3, 4)]
LARGE_FIELDS = [(1009, 1), (65537, 1), (2**31 - 1, 1), (431, 2), (1009, 2), (3, 9), (13, 4), (43, 5)]


def field(p, degree):
    if degree > 2:
        return iso.GF(p, degree)
    nonresidue = next(n for n in range(-1, p) if pow(n, (p - 1) // 2, p) == p - 1)
    return iso.GF(p, degree, nonresidue=nonresidue if degree == 2 else None)


def random_element(K, rng):
    return K([rng.randrange(K.characteristic()) for _ in range(K.degree())])


def random_curves(K, count):
    """Long and short forms, Montgomery's, and twists of j = 0 and of j = 1728, in turn."""
    rng = random.Random(K.order())
    shapes = ["*****", "000**", "*****", "0*010", "0000*", "000*0", "00***"]
    curves = []
    for shape in shapes * 10 * count:
        try:
            curves.append(iso.EllipticCurve(K, [random_element(K, rng) if c == "*" else c for c in shape]))
        except iso.SingularCurveError:
            continue
        if len(curves) == count:
            break
    return curves


def all_points(E):
    K = E.base_field()
    abscissas = product(range(K.characteristic()), repeat=K.degree())
    return [E(0), *(P for x in abscissas for P in E.lift_x(x, all=True))]


class Pari:
    def __init__(self, E):
        K = E.base_field()
        p = K.characteristic()
        self.q = K.order()
        if K.degree() == 1:
            self.generator = pari.ffgen(p) ** 0
        else:
            tail = (-(K.gen() ** K.degree())).coefficients()
            self.generator = pari.ffgen(pari.Polrev([*tail, 1]) * pari.Mod(1, p))
        self.curve = pari.ellinit([self.element(a) for a in E.a_invariants()])

    def element(self, x):
        return sum(c * self.generator**k for k, c in enumerate(x.coefficients()))

    def point(self, P):
        return pari([0] if P.is_zero() else [self.element(c) for c in P.xy()])

    def order(self, P):
        return pari.ellorder(self.curve, self.point(P))

    def weil(self, P, Q, N):
        return pari.ellweilpairing(self.curve, self.point(P), self.point(Q), N)

    def tate(self, P, Q, N):
        return pari.elltatepairing(self.curve, self.point(P), self.point(Q), N) ** ((self.q - 1) // N)
