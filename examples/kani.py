"""Embeds an isogeny in dimension 2 by Kani's lemma, and evaluates it there without its kernel.

Let f: E -> E1 and g: E -> E2 have odd degrees that add up to 2^n. The points (f(P), g(P)), for P in E[2^n],
are the kernel of a (2^n, 2^n)-isogeny from E1 x E2 onto a product E x E3, which maps (R, 0) to
(dual of f at R, something). So the images of the 2^n-torsion are enough to evaluate the dual of f anywhere.
"""

import isogenie as iso

n, degree_f, degree_g = 16, 3**10, 13 * 499
assert degree_f + degree_g == 2**n

p = next(iso.primes({2: 100, 3: 10, 13: 1, 499: 1}, cofactors="1..1000"))
E = iso.MontgomeryCurve(iso.GF(p, 2), 6)

# Two more bits of torsion spare the chain its square roots.
P, Q = E.torsion_basis(2 ** (n + 2))
f = E.isogeny(E.torsion_basis(degree_f)[0], degree_f, points=[P, Q])
g = E.isogeny(E.torsion_basis(degree_g)[0], degree_g, points=[P, Q])
E1, E2 = f.codomain(), g.codomain()

Phi = iso.ProductIsogeny((E1, E2), list(zip(f.images, g.images, strict=True)), n, codomain=(E, None))

R = E1.random_point(seed=1)
image, _ = Phi((R, E2.zero()))
assert image == f.dual()(R).x_point()
print(f"over GF(({p})^2), the dual of an isogeny of degree 3^10 maps R to x = {image.x()}")
