"""Isogenies, pairings and logarithms beside the algebra systems Sage and PARI. Both are told every order."""

from collections.abc import Iterator
from functools import partial

import sage.all__sagemath_schemes as sage

import isogenie as iso

from . import ours
from .ours import N
from .race import Job, Runner, timed

DEGREE = 587
LOGARITHMS = 3**130, 5**90
PARI_VERSION = ".".join(map(str, sage.pari.version()[:3]))


def plain(value: object) -> tuple[int, ...]:
    """The coefficients of an element of Sage's."""
    return iso.from_sage(value).coefficients()


def their_codomain() -> dict[str, Runner]:
    kernel = iso.to_sage(ours.odd_kernel(DEGREE))
    kernel.set_order(DEGREE)
    curve = kernel.curve()
    curve.set_order(curve.base_ring().order() + 1)
    # At this degree Sage's Vélu is some sixty times as fast as its √élu.
    velu = partial(curve.isogeny, kernel, algorithm="traditional", check=False)
    return {
        "Sage": timed(velu, lambda phi: plain(phi.codomain().j_invariant())),
        "PARI": timed(
            partial(sage.pari(curve).ellisogeny, sage.pari(kernel), 1),
            lambda E: (int(E.ellinit().j().lift()),),
        ),
    }


def points() -> list[iso.Point]:
    """A basis of E[N] on the first curve of SIKEp434, and a third point."""
    P, Q = ours.sike_curve().torsion_basis(N)
    return [P, Q, LOGARITHMS[0] * P + LOGARITHMS[1] * Q]


def their_torsion(job: str) -> dict[str, Runner]:
    P, Q, R = iso.to_sage(points())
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
        return timed(partial(model.torsion_basis, n), lambda basis: ours.is_basis(*basis))()

    return {
        "2^216-isogeny": {"Sage": timed(chain, lambda f: plain(f.codomain().j_invariant()))},
        "Basis of E[2^216]": {"Sage": basis},
        "Weil pairing": {
            "Sage": timed(partial(P.weil_pairing, Q, n), plain),
            "PARI": timed(pairing, lambda z: plain(K(z))),
        },
        "Logarithm to a basis": {"Sage": timed(partial(R.log, [P, Q]), tuple)},
    }[job]


def jobs() -> Iterator[Job]:
    kernel = [int(value) for value in ours.odd_kernel(DEGREE).xy()]
    yield Job(f"{DEGREE}-isogeny, codomain", partial(ours.odd_codomain, DEGREE, kernel), their_codomain)
    coordinates = [[value.coefficients() for value in point.xy()] for point in points()]
    for job in "2^216-isogeny", "Basis of E[2^216]", "Weil pairing", "Logarithm to a basis":
        yield Job(
            job,
            partial(ours.torsion, job, coordinates),
            partial(their_torsion, job),
            randomised="Basis" in job,
        )
