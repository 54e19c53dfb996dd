"""Isogenies, pairings and logarithms beside the algebra systems Sage and PARI. Both are told every order."""

import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import sage.all__sagemath_schemes as sage

import isogenie as iso

from .ctidh import odd_kernel
from .race import Job, Runner, timed

DEGREE, N = 587, 2**216
LOGARITHMS = 3**130, 5**90
PARI_VERSION = ".".join(map(str, sage.pari.version()[:3]))


def our_codomain(backend: str) -> Runner:
    curve = iso.MontgomeryCurve(iso.GF("csidh-512", backend=backend), 6)
    work = partial(curve.isogeny, odd_kernel(curve, DEGREE), DEGREE, check=False)
    return timed(work, lambda phi: int(phi.codomain().j_invariant()))


def their_codomain() -> dict[str, Runner]:
    kernel = iso.to_sage(odd_kernel(iso.MontgomeryCurve(iso.GF("csidh-512"), 6), DEGREE))
    kernel.set_order(DEGREE)
    curve = kernel.curve()
    curve.set_order(curve.base_ring().order() + 1)
    # At this degree Sage's Vélu is some sixty times as fast as its √élu.
    velu = partial(curve.isogeny, kernel, algorithm="traditional", check=False)
    return {
        "Sage": timed(velu, lambda phi: int(phi.codomain().j_invariant())),
        "PARI": timed(
            partial(sage.pari(curve).ellisogeny, sage.pari(kernel), 1), lambda E: int(E.ellinit().j().lift())
        ),
    }


def points(backend: str | None) -> list[iso.Point]:
    """A basis of E[N] on the first curve of SIKEp434, and a third point."""
    P, Q = iso.MontgomeryCurve(iso.GF("SIKEp434", 2, backend=backend), 6).torsion_basis(N)
    return [P, Q, LOGARITHMS[0] * P + LOGARITHMS[1] * Q]


def is_basis(basis: tuple[Any, Any]) -> bool:
    P, Q = (N // 2 * point for point in basis)
    return bool(P and Q and P != Q and not 2 * P and not 2 * Q) or sys.exit("a basis is wrong")


def our_torsion(job: str, backend: str) -> Runner:
    P, Q, R = points(backend)
    E = P.curve()
    return {
        "2^216-isogeny": timed(partial(E.isogeny, R, N, check=False), lambda f: f.codomain().j_invariant()),
        "Basis of E[2^216]": timed(lambda: iso.MontgomeryCurve(E.base_field(), 6).torsion_basis(N), is_basis),
        "Weil pairing": timed(partial(P.weil_pairing, Q, N), lambda z: z),
        "Logarithm to a basis": timed(partial(R.log, (P, Q), N), tuple),
    }[job]


def their_torsion(job: str) -> dict[str, Runner]:
    P, Q, R = iso.to_sage(points(None))
    E, K, n = P.curve(), P.base_ring(), sage.Integer(N)
    E.set_order((K.characteristic() + 1) ** 2)
    for point in P, Q, R:
        point.set_order(n)
    pairing = partial(sage.pari(E).ellweilpairing, sage.pari(P), sage.pari(Q), sage.pari(n))
    chain = partial(E.isogeny, R, algorithm="factored", check=False)

    def basis() -> tuple[float, object]:
        """Sage keeps the group of each curve, so every run takes another model."""
        model = E.change_weierstrass_model(1, K.random_element(), 0, 0)
        model.set_order(E.order())
        return timed(partial(model.torsion_basis, n), is_basis)()

    return {
        "2^216-isogeny": {"Sage": timed(chain, lambda f: iso.from_sage(f.codomain().j_invariant()))},
        "Basis of E[2^216]": {"Sage": basis},
        "Weil pairing": {
            "Sage": timed(partial(P.weil_pairing, Q, n), iso.from_sage),
            "PARI": timed(pairing, lambda z: iso.from_sage(K(z))),
        },
        "Logarithm to a basis": {"Sage": timed(partial(R.log, [P, Q]), tuple)},
    }[job]


def jobs() -> Iterator[Job]:
    yield Job(f"{DEGREE}-isogeny, codomain", our_codomain, their_codomain)
    for job in "2^216-isogeny", "Basis of E[2^216]", "Weil pairing", "Logarithm to a basis":
        yield Job(job, partial(our_torsion, job), partial(their_torsion, job), randomised="Basis" in job)
