"""Images of full points, isomorphisms, compositions and duals."""

import random
from itertools import product

import pytest
from oracle import Oracle, all_curves, all_elements, all_points, pari

import isogenie as iso

# PARI's quotient by K of order n, one prime at a time, and the images of some points.
quotient = pari("""(E, K, n, points) ->
    while(n > 1,
        my(l = factor(n)[1, 1], [F, f] = ellisogeny(E, ellmul(E, K, n / l)));
        n /= l; E = ellinit(F); K = ellisogenyapply(f, K); points = [ellisogenyapply(f, P) | P <- points]);
    [E, points]""")
# Whether one isomorphism (x, y) -> (u^2 x + r, u^3 y) takes the first points and curve to the second.
match = pari("""(E, P, F, Q) ->
    my(s = (Q[1][1] - Q[2][1]) / (P[1][1] - P[2][1]), r = Q[1][1] - s * P[1][1], u = Q[1][2] / P[1][2] / s);
    u^2 == s && F.c4 == u^4 * E.c4 && F.c6 == u^6 * E.c6 && Q == [[s * R[1] + r, u^3 * R[2]] | R <- P]""")

DEGREES = {
    2**13 * 3**7 - 1: [2, 3, 4, 8, 2**9, 3**5, 2**4 * 3**3],
    2**61 - 1: [2**31, 2**40],
    4 * 3 * 5 * 7 * 11 * 13 * 17 * 19 - 1: [19, 2 * 3 * 5 * 7],
    2**216 * 3**137 - 1: [2**216, 3**137, 2**5 * 3**9],
    5 * 2**248 - 1: [5, 5 * 2**33],
}


@pytest.mark.parametrize(("p", "N"), [(p, N) for p in DEGREES for N in DEGREES[p]], ids=lambda n: n % 10**6)
@pytest.mark.parametrize("j", [0, 1728, 287496])
def test_images_and_duals_against_pari(p, N, j):
    K, rng = iso.GF(p, 2), random.Random(N + j)
    if j == 0 and p % 3 == 1:
        j = 1728
    E = iso.MontgomeryCurve.from_j_invariant(K, j)
    P, Q = E.torsion_basis(N, above_origin=rng.choice("PQ"))
    kernel, points = P + rng.randrange(2) * rng.randrange(N) * Q, [E.random_point(k) for k in range(3)]
    phi = E.isogeny(kernel, N, points=[points[0], Q.x_point(), *points[1:]])
    images = [phi.images[0], *phi.images[2:]]
    assert images == E.isogeny(-kernel, N).map(points)
    assert phi.images[1] == phi(Q).x_point()
    here, there = Oracle(E), Oracle(phi.codomain())
    F, expected = quotient(here.curve, here.point(kernel), N, [here.point(R) for R in points])
    assert match(F, expected, there.curve, [there.point(R) for R in images])

    dual, S = phi.dual(), phi.codomain().random_point(1)
    assert (dual.domain(), dual.codomain(), dual.degree()) == (phi.codomain(), E, N)
    for R, image in zip(points, images, strict=True):
        assert here.point(dual(image)) == list(pari.ellmul(here.curve, here.point(R), N))
    assert (phi * dual)(S) == N * S
    assert dual.dual() == phi != -phi
    assert E.isogeny(-kernel, N) == phi != E.isogeny(Q, N)


@pytest.mark.parametrize(("p", "degree"), [(3, 1), (7, 1), (13, 1), (23, 1), (31, 1), (3, 2), (5, 2), (7, 2)])
def test_every_isogeny_of_tiny_curves(p, degree):
    rng, duals = random.Random(p), 0
    curves = [E for E in all_curves(p, degree) if E.is_supersingular() or rng.random() < 6 / p**degree]
    for E in curves:
        points, supersingular = all_points(E), E.is_supersingular()
        size = len(points) * (2 * p**degree + 2 - len(points))
        abscissas = [E.x_point(x) for x in all_elements(E.base_field())]
        for kernel in rng.sample(abscissas, min(len(abscissas), 20)):
            N = kernel.order(size)
            phi = E.isogeny(kernel, N)
            image = dict(zip(points, phi.map(points), strict=True))
            assert E.isogeny(kernel, N, points=points).images == tuple(image.values())
            assert all(
                image[P + Q] == image[P] + image[Q] for P, Q in product(points, rng.choices(points, k=2))
            )
            assert all(R.is_zero() or phi.codomain()(*R.xy()) == R for R in image.values())
            dual = phi.dual()
            duals += 1
            assert dual.map(image.values()) == [N * P for P in points]
            assert (dual * phi).map(abscissas) == [N * X for X in abscissas]
            if supersingular and degree == 2:
                M = p + 1 if p % 4 == 3 else p - 1
                for P, Q in product(E.torsion_basis(M), phi.codomain().torsion_basis(M)):
                    assert phi(P).weil_pairing(Q, M) == P.weil_pairing(dual(Q), M), (E, kernel, N)
    assert duals


@pytest.mark.parametrize("twist", [False, True])
@pytest.mark.parametrize("N", [587, 3 * 5 * 373])
def test_duals_over_the_prime_field(N, twist):
    E = iso.MontgomeryCurve(iso.GF("csidh-512"), 0)
    points = ((E.base_field().characteristic() + 1) // N * E.random_point(k) for k in range(99))
    x = next(P for P in points if P.order(N) == N).x()
    phi, R = E.isogeny(E.x_point(-x if twist else x), N), E.random_point(100)
    assert phi.dual()(phi(R)) == N * R


@pytest.mark.parametrize(("p", "degree"), [(3, 1), (11, 1), (13, 1), (3, 2), (5, 2), (7, 2)])
def test_isomorphisms_are_all_there(p, degree):
    curves = all_curves(p, degree)
    K, traces = curves[0].base_field(), {E: len(all_points(E)) for E in curves}
    for E, F in product(curves, repeat=2):
        maps = E.isomorphisms(F)
        if E.j_invariant() != F.j_invariant():
            assert not maps
            continue
        pairs = product(all_elements(K)[1:], [P.x() for P in all_points(E)[1:] if P == -P])
        expected = sum(3 * r + E.A == u**2 * F.A and (3 * r + 2 * E.A) * r + 1 == u**4 for u, r in pairs)
        assert len(maps) == expected and E.is_isomorphic(F) == bool(expected)
        for f in maps:
            assert f.codomain() == F and traces[E] == traces[F]
            assert set(f.map(all_points(E))) == set(all_points(F))
            assert f.dual() * f == E.isomorphism_to(E)


def test_automorphisms_identity_and_composition():
    K = iso.GF(2**13 * 3**7 - 1, 2)
    for j, count in [(0, 6), (1728, 4), (287496, 2)]:
        E = iso.MontgomeryCurve.from_j_invariant(K, j)
        maps, R = E.automorphisms(), E.random_point(1)
        assert len(set(maps)) == count
        assert [f(R) for f in maps[:2]] == [R, -R] and E.isogeny(E.zero(), 1)(R) == R
        assert {f * g for f in maps for g in maps} == set(maps)
    phi = E.isogeny(E.torsion_basis(9)[0], 9)
    psi = phi.codomain().isogeny(phi.codomain().torsion_basis(4)[0], 4)
    assert ((psi * phi).degree(), (psi * phi).factors()) == (36, [phi, psi])
    assert (psi * phi).dual() == phi.dual() * psi.dual()
    with pytest.raises(iso.MismatchError, match="codomain"):
        phi * psi
    with pytest.raises(iso.MismatchError, match="not isomorphic"):
        E.isomorphism_to(phi.codomain())
    with pytest.raises(iso.MismatchError, match="another curve"):
        psi(R)
