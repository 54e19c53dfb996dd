"""`isogenie graph`."""

import json
import sys
from pathlib import Path

import click

from .. import GF, supersingular_graph
from .._core import word
from .._graph import check_drawable, rows
from .case import generator_name
from .cases import backend_option, hexadecimal
from .flags import modulus_option, nonresidue_option
from .pictures import picture_option, save
from .progress import progress_bar


@click.command()
@click.argument("prime", metavar="P")
@click.argument("degree", metavar="L")
@modulus_option
@nonresidue_option
@backend_option
@picture_option("the graph of a small prime, in place of the edge list,")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for the field, and one a vertex.")
def graph(
    prime: str,
    degree: str,
    modulus: str | list[str] | None,
    nonresidue: str | None,
    backend: str | None,
    picture: Path | None,
    as_json: bool,
) -> None:
    """Walk the supersingular L-isogeny graph in characteristic P, and print its edges.

    Both are primes, as numbers or expressions. After a comment that starts with # and names the field, each
    line has the j-invariants of the domain and the codomain of one isogeny, so every vertex starts L + 1
    lines. The number of vertices is checked by Eichler's formula.
    """
    field = GF(
        prime, 2, modulus=modulus, name=generator_name(modulus), nonresidue=nonresidue, backend=backend
    )
    ell = word("the degree L", degree)
    if picture:
        check_drawable(field.characteristic(), ell)
    with progress_bar(f"{ell}-isogenies") as progress:
        found = supersingular_graph(field, ell, progress=progress)
    if picture:
        save(found.plot(), picture)
    if as_json:
        coefficients = [hexadecimal(coefficient) for coefficient in field.modulus()]
        header = {"p": hex(field.characteristic()), "modulus": coefficients, "l": ell, "vertices": len(found)}
        print(json.dumps(header))
        for j, ends in rows(found, [json.dumps(hexadecimal(j)) for j in found]):
            sys.stdout.write(f'{{"j": {j}, "neighbors": [{", ".join(ends)}]}}\n')
    else:
        print(f"# The {found}, as Eichler's formula says")
        for j, ends in () if picture else rows(found, [str(j).replace(" ", "") for j in found]):
            sys.stdout.write(f"{j} " + f"\n{j} ".join(ends) + "\n")
    # A full disk or a closed pipe is reported here, and not when the interpreter exits.
    sys.stdout.flush()
