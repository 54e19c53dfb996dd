"""A curve of Isogenie inside PARI, and every curve and point of a tiny field."""

from itertools import product

from cypari2 import Pari

import isogenie as iso

pari = Pari()
pari.allocatemem(1 << 27, silent=True)


class Oracle:
    def __init__(self, E):
        K = E.base_field()
        p, self.q = K.characteristic(), K.order()
        self.i = pari(f"ffgen(Mod(1, {p}) * (t^2 - {K.gen() ** 2}))" if K.degree() == 2 else f"ffgen({p})^0")
        self.curve = pari.ellinit([0, self.element(E.A), 0, self.i**0, 0])

    def element(self, x):
        return sum(c * self.i**k for k, c in enumerate(x.coefficients()))

    def point(self, P):
        return [0] if P.is_zero() else [self.element(c) for c in P.xy()]

    def weil(self, P, Q, N):
        return pari.ellweilpairing(self.curve, self.point(P), self.point(Q), N)

    def tate(self, P, Q, N):
        return pari.elltatepairing(self.curve, self.point(P), self.point(Q), N) ** ((self.q - 1) // N)


def all_elements(K):
    return [K(c) for c in product(range(K.characteristic()), repeat=K.degree())]


def all_curves(p, degree):
    nonresidue = next(n for n in range(-1, p) if pow(n, (p - 1) // 2, p) == p - 1)
    K = iso.GF(p, degree, nonresidue=nonresidue if degree == 2 else None)
    return [iso.MontgomeryCurve(K, A) for A in all_elements(K) if A * A != 4]


def all_points(E):
    lifts = [E.lift_x(x) for x in all_elements(E.base_field()) if (((x + E.A) * x + 1) * x).is_square()]
    return [E.zero(), *lifts, *(-P for P in lifts if P != -P)]
