"""Isogenies of odd prime degree from y² = x³ + x over Fp, as jobs whose answers are checked."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from math import prod
from typing import NamedTuple

from .. import GF, Isogeny, MontgomeryCurve, XPoint
from .timing import Job


def degrees(field: GF) -> list[int]:
    """The odd primes that divide p + 1, which must be 4 times their product.

    >>> degrees(GF(419))
    [3, 5, 7]
    """
    found, rest, candidates = [], (field.characteristic() + 1) // 4, count(3, 2)
    while rest > 1:
        found.append(next(degree for degree in candidates if rest % degree == 0))
        rest //= found[-1]
    return found


def _split(point: XPoint, orders: Sequence[int]) -> Iterator[tuple[int, XPoint]]:
    """The parts of each prime order of a point that the product of the orders kills."""
    if point.is_zero():
        return
    if len(orders) == 1:
        yield orders[0], point
        return
    low, high = orders[: len(orders) // 2], orders[len(orders) // 2 :]
    yield from _split(prod(high) * point, low)
    yield from _split(prod(low) * point, high)


def kernels(field: GF, orders: Sequence[int]) -> dict[int, XPoint]:
    """A point of each of these prime orders, on the curve or its twist."""
    curve, abscissas = MontgomeryCurve(field, 0), count(2)
    found: dict[int, XPoint] = {}
    while missing := [order for order in orders if order not in found]:
        cofactor = (field.characteristic() + 1) // prod(missing)
        found.update(_split(cofactor * curve.x_point(next(abscissas)), missing))
    return found


class Variant(NamedTuple):
    """One way to compute an isogeny."""

    torsion: Mapping[int, XPoint]
    """The kernel, and the points to map, by their orders."""
    images: int
    algorithm: str | None = None
    threads: int = 1


def isogeny_jobs(degree: int, variants: Iterable[Variant]) -> list[Job]:
    """All must reach one new curve, on which the images of points of other orders keep those orders."""
    codomains = set()

    def job(torsion: Mapping[int, XPoint], images: int, algorithm: str | None, threads: int) -> Job:
        kernel, orders = torsion[degree], sorted(torsion.keys() - {degree})[:images]
        curve, points = kernel.curve(), [torsion[order] for order in orders]

        def is_right(phi: Isogeny) -> bool:
            codomains.add(int(phi.codomain().A))
            mapped = zip(orders, phi.images, strict=True)
            kept = all(not P.is_zero() and (order * P).is_zero() for order, P in mapped)
            return kept and len(codomains) == 1 and phi.codomain() != curve

        run = partial(
            curve.isogeny, kernel, degree, points, check=False, algorithm=algorithm, threads=threads
        )
        return Job(f"the isogeny of degree {degree}", run, is_right)

    return [job(*variant) for variant in variants]
