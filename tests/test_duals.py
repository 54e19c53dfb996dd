"""Duals and equality on tiny fields, where different maps agree on all rational points.

PARI evaluates each map over a large extension. Set ISOGENIE_WIDE_SWEEP to sweep larger fields too.
"""

import os
import random
from itertools import product

import pytest
from oracle import all_curves, all_elements, all_points, pari

import isogenie as iso

FIELDS = [(3, 1), (5, 1), (7, 1), (11, 1), (13, 1), (23, 1), (3, 2), (5, 2)]
if os.environ.get("ISOGENIE_WIDE_SWEEP"):
    FIELDS += [(p, 1) for p in (17, 19, 29, 31, 37, 43, 47, 71)] + [(7, 2)]

# The images of points under each isogeny onto F whose kernel has the abscissa x.
onto = pari("""(E, F, x, points) ->
    my([C, f] = ellisogeny(E, [x, ellordinate(E, x)[1]]), found = List(), one = x^0);
    C = ellinit(C); points = [ellisogenyapply(f, P) | P <- points];
    foreach(polrootsmod(one * ('x^3 + C.a2 * 'x^2 + C.a4 * 'x + C.a6)), r,
        foreach(polrootsmod(one * 'x^4 - (3 * r^2 + 2 * C.a2 * r + C.a4)), u,
            if(3 * r + C.a2 == u^2 * F.a2, listput(found, [ellchangepoint(P, [u, r, 0, 0]) | P <- points]))));
    Vec(found)""")


class Extension:
    """A field of degree 12 over GF(p) in PARI, with our field inside."""

    def __init__(self, K):
        self.one = pari(f"ffgen({K.characteristic()}^12)^0")
        self.i = (self.one * int(K.gen() ** 2)).sqrt() if K.degree() == 2 else self.one

    def element(self, x):
        return sum(c * self.i**k for k, c in enumerate(x.coefficients()))

    def curve(self, E):
        return pari.ellinit([0, self.element(E.A), 0, self.one, 0])

    def point(self, P):
        return pari([0] if P.is_zero() else [self.element(c) for c in P.xy()])

    def images(self, f, R):
        """The images of R under the maps with the kernels of f that agree with it on all rational points."""
        found = [R]
        for factor in f.factors() if isinstance(f, iso.Morphism) else [f]:
            if isinstance(factor, iso.Morphism):
                change = [*map(self.element, factor._parameters()), 0, 0]
                found = [pari.ellchangepoint(P, change) for P in found]
                continue
            points = all_points(factor.domain())
            curves = self.curve(factor.domain()), self.curve(factor.codomain())
            lists = onto(*curves, self.element(factor.kernel_point().x()), [*map(self.point, points), *found])
            expected = [self.point(P) for P in factor.map(points)]
            found = [
                P
                for each in lists
                if list(each)[: len(points)] == expected
                for P in list(each)[len(points) :]
            ]
        return found


def isogenies(E):
    """One isogeny for each cyclic subgroup with rational abscissas that has a Montgomery quotient."""
    q, count, found = E.base_field().order(), len(all_points(E)), []
    for kernel in map(E.x_point, all_elements(E.base_field())):
        N = kernel.order(count * (2 * q + 2 - count))
        if not any(phi.degree() == N and phi(kernel).is_zero() for phi in found):
            found.append(E.isogeny(kernel, N))
    return [phi for phi in found if not isinstance(phi.codomain(), iso.EllipticCurve)]


@pytest.mark.parametrize(("p", "degree"), FIELDS)
def test_every_dual_against_pari(p, degree):
    curves, duals = all_curves(p, degree), 0
    large = Extension(curves[0].base_field())
    for E in curves:
        curve = large.curve(E)
        R = pari.random(curve)
        for phi in isogenies(E):
            N = phi.degree()
            assert phi != -phi
            if phi.is_twisted() or not (E.is_supersingular() or 4 % N == 0):
                continue
            dual, duals = phi.dual(), duals + 1
            assert pari.ellmul(curve, R, N) in large.images(dual * phi, R), phi
            for f in dual * phi, phi * dual:
                points = all_points(f.domain())
                assert f.map(points) == [N * P for P in points], phi
            assert dual.dual() == phi and (-phi).dual() == -dual
            assert [f * dual == dual for f in E.automorphisms()].count(True) == 1
    assert duals


@pytest.mark.parametrize(("p", "degree"), FIELDS)
def test_equality_of_walks_against_pari(p, degree):
    curves, rng = all_curves(p, degree), random.Random(p)
    large = Extension(curves[0].base_field())

    def has_visible_sign(phi):
        return not phi.is_twisted() and any(2 * P for P in phi.map(all_points(phi.domain())))

    steps = {E: [*filter(has_visible_sign, isogenies(E)), *E.automorphisms()] for E in curves}
    for E in rng.sample(curves, min(len(curves), 4)):
        walks, R = {}, pari.random(large.curve(E))
        for _ in range(40):
            walk = rng.choice(steps[E])
            for _ in range(3):
                walk = rng.choice(steps[walk.codomain()]) * walk
            if len(images := large.images(walk, R)) == 1:
                walks.setdefault((walk.codomain(), walk.degree()), []).append((walk, images[0]))
        for same in walks.values():
            for (f, P), (g, Q) in product(same[:6], repeat=2):
                assert (f == g) == (P == Q), (f.factors(), g.factors())


@pytest.mark.parametrize(("p", "A", "kernel", "N"), [(431, 19, (5, 164), 108), (1019, 0, (146, 1003), 1020)])
def test_degrees_that_kill_nearly_every_point(p, A, kernel, N):
    E = iso.MontgomeryCurve(iso.GF(p), A)
    phi = E.isogeny(E(*kernel), N)
    assert phi != -phi and phi.dual().dual() == phi
    assert (phi.dual() * phi).map(all_points(E)) == [N * P for P in all_points(E)]


def test_isomorphisms_in_the_order_of_sage():
    E = iso.MontgomeryCurve(iso.GF(431, 2), 0)
    maps = E.isomorphism_to(E, all=True)
    assert [f._parameters()[0].coefficients() for f in maps] == [(1, 0), (430, 0), (0, 1), (0, 430)]
    assert E.isomorphism_to(iso.MontgomeryCurve(E.base_field(), 6), all=True) == []


def test_a_long_walk_shares_its_steps():
    E = iso.MontgomeryCurve(iso.GF(431, 2), 6)
    phi = E.isogeny(E.torsion_basis(3)[0], 3)
    walk = step = phi.dual() * phi
    for _ in range(30_000):
        walk = step * walk
    assert walk.degree() == 9**30_001
    with pytest.raises(iso.LimitError, match="2\\^24"):
        for _ in range(24):
            walk = walk * walk
