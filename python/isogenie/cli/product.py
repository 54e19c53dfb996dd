"""`isogenie product`."""

from typing import Any, BinaryIO

import click

from .. import InputError, MontgomeryCurve, NotOnCurveError, Point, ProductIsogeny
from .case import Case
from .cases import Answer, backend_option, json_option, read_cases, run_cases
from .progress import progress_bar


def two(what: str, value: Any, shape: str) -> list[Any]:
    if not isinstance(value, list) or len(value) != 2:
        raise InputError(f"{what} must be {shape}")
    return value


def pair(what: str, curves: list[MontgomeryCurve], value: Any) -> list[Point]:
    def point(side: str, curve: MontgomeryCurve, xy: Any) -> Point:
        name = f"the {side} component of {what}"
        try:
            return curve.zero() if xy is None else curve(*two(name, xy, "[x, y] or null"))
        except NotOnCurveError as error:
            raise NotOnCurveError(f"{name} is not on its curve") from error

    return list(map(point, ("first", "second"), curves, two(what, value, "a list of two points")))


def factor(curve: Any) -> dict[str, Any]:
    twisted = {} if isinstance(curve, MontgomeryCurve) else {"twisted": True}
    return {"A": curve.A, "j": curve.j_invariant(), **twisted}


def describe(answer: Answer) -> list[str]:
    lines = []
    for number, curve in enumerate(answer["codomain"], 1):
        lines += [f"codomain {number}: {name} = {value}" for name, value in curve.items()]
    for number, image in enumerate(answer["images"], 1):
        for side, x in enumerate(image, 1):
            text = "the point at infinity" if x is None else f"x = {x}"
            lines.append(f"image {number} on codomain {side}: {text}")
    return lines


@click.command()
@click.argument("file", type=click.File("rb"))
@json_option
@backend_option
def product(file: BinaryIO, as_json: bool, backend: str | None) -> None:
    """Compute the (2^n, 2^n)-isogeny of each case in FILE (- for standard input).

    FILE holds one JSON document or JSON Lines. A case has the keys p, n, curves (two coefficients A) and
    kernel (two generators), and may have id, points, extension (2 by default), nonresidue, modulus and
    extra_torsion. A generator, like each of points, is a list of a point on each curve. A point is [x, y],
    or null for infinity; an element of Fp2 is [re, im]. The generators have order 2^(n+2), or 2^n if
    extra_torsion is false.
    """

    def solve(case: Case) -> Answer:
        field = case.field(2, backend)
        curves = [MontgomeryCurve(field, A) for A in two('"curves"', case["curves"], "two coefficients A")]
        generators = two('"kernel"', case["kernel"], "a list of two generators")
        kernel = [pair(f"generator {k}", curves, value) for k, value in enumerate(generators, 1)]
        points = [pair(f"point {k}", curves, value) for k, value in enumerate(case.list("points"), 1)]
        extra_torsion = case.values.get("extra_torsion", True)
        if not isinstance(extra_torsion, bool):
            raise InputError('"extra_torsion" must be true or false')
        with progress_bar(case.label) as progress:
            phi = ProductIsogeny(curves, kernel, case["n"], points, extra_torsion, progress=progress)
        return {
            "codomain": [factor(curve) for curve in phi.codomain()],
            "images": [[component.x() for component in image] for image in phi.images],
        }

    run_cases(
        read_cases(file), as_json, ["n", "curves", "kernel", "points", "extra_torsion"], solve, describe
    )
