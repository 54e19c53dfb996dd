"""`isogenie isogeny`."""

from typing import BinaryIO

import click

from .. import EllipticCurve, MontgomeryCurve, NoMontgomeryFormError
from .cases import Answer, Case, backend_option, json_option, run_cases
from .progress import progress_bar


def describe(answer: Answer) -> list[str]:
    lines = [f"codomain {name} = {value}" for name, value in answer["codomain"].items()]
    for number, x in enumerate(answer["images"], 1):
        lines.append(f"image {number}: " + ("the point at infinity" if x is None else f"x = {x}"))
    return lines


@click.command()
@click.argument("file", type=click.File("rb"))
@json_option
@backend_option
@click.option("--threads", type=click.IntRange(1, 1024), default=1, help="Threads for large degrees.")
@click.option(
    "--memory-limit",
    type=click.IntRange(1, 1 << 40),
    default=4096,
    metavar="MB",
    show_default=True,
    help="Refuse a case that is estimated to need more.",
)
def isogeny(file: BinaryIO, as_json: bool, backend: str | None, threads: int, memory_limit: int) -> None:
    """Compute the isogeny of each case in FILE (- for standard input).

    FILE holds one JSON document or JSON Lines. A case has the keys p, A, degree and kernel, and may have id,
    extension (1 or 2), nonresidue and points. A point is its x, or null for infinity; an element of Fp2 is
    [re, im]. Numbers are decimal, hexadecimal or expressions.

    A codomain is marked "twisted" if the quotient curve is only its quadratic twist, which needs an even
    degree.
    """

    def solve(case: Case) -> Answer:
        curve = MontgomeryCurve(case.field(case.get("extension", 1), backend), case["A"])
        kernel, points = curve.x_point(case["kernel"]), [curve.x_point(x) for x in case.list("points")]
        with progress_bar(case.label) as progress:
            phi = curve.isogeny(
                kernel,
                case["degree"],
                points,
                threads=threads,
                memory_limit=memory_limit << 20,
                progress=progress,
            )
        codomain, twisted = phi.codomain(), {"twisted": True} if phi.is_twisted() else {}
        if isinstance(codomain, EllipticCurve):
            raise NoMontgomeryFormError(
                "the codomain has no Montgomery form over this field; it has one over the quadratic extension"
            )
        return {
            "codomain": {"A": codomain.A, "j": codomain.j_invariant(), **twisted},
            "images": [image.x() for image in phi.images],
        }

    run_cases(file, as_json, ["A", "degree", "kernel", "points"], solve, describe)
