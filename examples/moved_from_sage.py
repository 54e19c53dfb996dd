"""The matrix of an isogeny on the 2^216-torsion: a Sage script, moved over. Sage's lines are the comments."""

import isogenie as iso

# p = 2^216 * 3^137 - 1; N = 2^216; D = 3^137
p, N, D = 2**216 * 3**137 - 1, 2**216, 3**137
# K.<i> = GF(p^2, modulus=[1, 0, 1])
K = iso.GF(p, 2)
# E = EllipticCurve(K, [0, 6, 0, 1, 0]); E.set_order((p + 1)^2)
E = iso.MontgomeryCurve(K, 6)

# The same in Sage.
P, Q = E.torsion_basis(N)
S, T = E.torsion_basis(D)

# phi = E.isogeny(S + 12345*T, algorithm="factored")
phi = E.isogeny(S + 12345 * T, D)

# The same in Sage.
U, V = phi.codomain().torsion_basis(N)
assert phi(P).weil_pairing(phi(Q), N) == P.weil_pairing(Q, N) ** D
assert phi.dual()(phi(P)) == D * P

# (a, b), (c, d) = phi(P).log([U, V]), phi(Q).log([U, V])
(a, b), (c, d) = phi(P).log((U, V), N), phi(Q).log((U, V), N)
assert phi(P + Q) == (a + c) * U + (b + d) * V

# determinant = (P.weil_pairing(Q, N)^D).log(U.weil_pairing(V, N), order=N)
determinant = (P.weil_pairing(Q, N) ** D).log(U.weil_pairing(V, N), order=N)
assert determinant == (a * d - b * c) % N
print("the matrix has the determinant", determinant)
