"""Times isogenies of Weierstrass curves from each kind of kernel, and their images and duals."""

import timeit
from functools import partial

import isogenie as iso


def report(label, work):
    work()
    count, _ = timeit.Timer(work).autorange()
    print(f"{label:58} {min(timeit.repeat(work, number=count, repeat=3)) / count * 1e3:9.3f} ms")


def isogeny(label, curve, degree):
    kernel, point = curve.torsion_basis(degree)[0], curve.random_point(1)
    phi = curve.isogeny(kernel, degree)
    report(f"{label}: codomain", partial(curve.isogeny, kernel, degree))
    report(f"{label}: image of a full point", partial(phi, point))
    report(f"{label}: dual", phi.dual)
    return phi


E = iso.EllipticCurve(iso.GF("SIKEp434", 2), [0, 6, 0, 1, 0]).change_weierstrass_model(2, 3, 5, 7)
isogeny("434 bits, degree 3^137", E, 3**137)
isogeny("434 bits, degree 2^216", E, 2**216)

E = iso.EllipticCurve(iso.GF("csidh-512", 2), [-11, 14])
isogeny("512 bits, degree 587", E, 587)
phi = isogeny("512 bits, degree 31", E, 31)
report("512 bits, degree 31: from its polynomial", partial(E.isogeny, phi.kernel_polynomial()))
report("512 bits, degree 31: from its curves", partial(E.isogeny, None, 31, codomain=phi.codomain()))
for prime in 2, 5, 13, 31:
    report(f"512 bits: all isogenies of degree {prime}", partial(E.isogenies_prime_degree, prime))
