"""`isogenie pmns`."""

import json

import click

from .. import BackendError, PMNSBasis, pmns_bases

SHOWN = 6
"""The bases of each field in the table, unless all are asked for."""

KEYS = ("k", "n", "words", "e", "rho_bits", "terms", "products", "cost", "selected")


def _count(value: int) -> str:
    return str(value) if value < 1 << 20 else f">=2^{value.bit_length() - 1}"


def _table(k: int, bases: list[PMNSBasis]) -> list[str]:
    rows = [["Shape", "E", "rho", "Terms", "Products", "Cost", "gamma" if k == 1 else "gamma^2"]]
    for basis in bases:
        rows.append(
            [
                f"{basis.n}x{basis.words}{' *' if basis.selected else ''}",
                f"X^{basis.n} {'+' if basis.e < 0 else '-'} {abs(basis.e)}",
                f"2^{basis.rho_bits}",
                _count(basis.terms),
                _count(basis.products),
                str(basis.cost),
                basis.g_expression,
            ]
        )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


@click.command()
@click.argument("prime")
@click.option("--max-e", default="2^20", show_default=True, metavar="N", help="The largest |e|, up to 2^24.")
@click.option("--all", "show_all", is_flag=True, help=f"List more than the best {SHOWN} of each field.")
@click.option("--json", "as_json", is_flag=True, help="Print every basis as one line of JSON.")
def pmns(prime: str, max_e: str, show_all: bool, as_json: bool) -> None:
    """Find, prove and rank the special PMNS bases of PRIME.

    PRIME is a number, an expression or a name. A basis of shape NxW has N coefficients of W words. With
    coefficients below rho, it is proved that a sum of Terms values, or of Products products, reduces below
    rho again. Cost estimates a product in Fp2, in word products. The exit status is 1 if there is no basis.
    """
    bases = pmns_bases(prime, max_e=max_e)
    if not bases:
        raise BackendError(
            "no special PMNS basis with provable bounds: p is not gamma^n/e - 1 or gamma^n/e + 1 "
            "for any n >= 2 and any e up to --max-e that divides gamma, or gamma is too small"
        )
    if as_json:
        for basis in bases:
            click.echo(json.dumps({"g": basis.g_expression} | {key: getattr(basis, key) for key in KEYS}))
        return
    for k, field in ((1, "Fp"), (2, "Fp2")):
        every = [basis for basis in bases if basis.k == k]
        shown = [basis for rank, basis in enumerate(every) if show_all or rank < SHOWN or basis.selected]
        if shown:
            count = len(every) if shown == every else f"{len(shown)} of {len(every)}; --all lists the rest"
            click.echo("\n".join([f"Bases of {field} ({count}):", *_table(k, shown)]))
    if any(basis.selected for basis in bases):
        click.echo('* The basis of the backend "pmns" on this CPU.')
