"""Seeded random fields of any degree, and their twins in PARI."""

import random

from oracle import pari

import isogenie as iso

BACKENDS = [*iso.backends(), "ifma-model"]


class Twin:
    """A field with the default modulus or with a random one, in Isogenie and in PARI."""

    def __init__(self, p, k, dense, backend):
        self.rng = random.Random(p + k)
        modulus = None
        while dense and (modulus is None or not self.over_fp(p, modulus).polisirreducible()):
            modulus = [self.rng.randrange(p) for _ in range(k)] + [1]
        self.field = iso.GF(p, k, modulus=modulus, backend=backend)
        chosen = self.over_fp(p, [int(c) for c in self.field.modulus()])
        assert chosen.polisirreducible()
        self.generator = pari.ffgen(chosen, "t")
        self.ring = iso.PolynomialRing(self.field)

    @staticmethod
    def over_fp(p, coefficients):
        return pari.Polrev(coefficients) * pari.Mod(1, p)

    def element(self):
        return self.field.random_element(self.rng.getrandbits(64))

    def polynomial(self, degree):
        return self.ring.random_element(degree, seed=self.rng.getrandbits(64))

    def theirs(self, value):
        """An element or a polynomial, in PARI."""
        if isinstance(value, iso.Polynomial):
            return pari.Polrev([self.theirs(c) for c in value])
        return pari.subst(pari.Polrev(value.coefficients()), "x", self.generator) + 0 * self.generator
