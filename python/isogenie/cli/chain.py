"""`isogenie chain`."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import click

from .. import AdditionChain, InputError, addition_chain
from .._core import prime_family
from .progress import progress_bar

METHODS = ["binary", "k-ary", "window", "hybrid", "subtraction", "best"]
FORMATS = ["json", "c", "rust", "python", "addchain"]


# Unknown options become arguments, so that "-5" is refused as an exponent.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("expression")
@click.option("--inverse", is_flag=True, help="EXPRESSION is a prime p; the exponent is p - 2.")
@click.option("--sqrt", is_flag=True, help="Likewise (p + 1)/4, or that of Tonelli-Shanks if p = 1 mod 4.")
@click.option("--legendre", is_flag=True, help="Likewise (p - 1)/2.")
@click.option("--method", type=click.Choice(METHODS, case_sensitive=False), help="[default: best]")
@click.option("--sqr-cost", default=0.8, show_default=True, help="A squaring, in multiplications.")
@click.option("--inv-cost", type=float, help="An inversion, likewise. It allows signed chains.")
@click.option("--max-registers", type=int, help="A hard limit, which counts the input.")
@click.option("--effort", default=3, show_default=True, help="From 0 (a millisecond) to 8.")
@click.option("--window", type=int, help="The width for a window method. [default: the cheapest]")
@click.option("--compare", is_flag=True, help="Tabulate every method.")
@click.option("--trade-off", is_flag=True, help="Tabulate cost against registers.")
@click.option("--emit", type=click.Choice(FORMATS, case_sensitive=False), help="Print only the chain.")
@click.option("--json", "as_json", is_flag=True, help="Print each chain as a line of JSON.")
def chain(
    expression: str,
    inverse: bool,
    sqrt: bool,
    legendre: bool,
    method: str | None,
    sqr_cost: float,
    inv_cost: float | None,
    max_registers: int | None,
    effort: int,
    window: int | None,
    compare: bool,
    trade_off: bool,
    emit: str | None,
    as_json: bool,
) -> None:
    """Find an addition chain for EXPRESSION, such as 2^255-21, or for a prime, such as csidh-512."""
    exclusive(inverse=inverse, sqrt=sqrt, legendre=legendre)
    exclusive(compare=compare, trade_off=trade_off, emit=emit)
    exclusive(compare=compare, method=method)
    exclusive(emit=emit, json=as_json)
    exponent: int | str = expression
    notes = []
    if inverse or sqrt or legendre:
        p, family, inversion_method, root_method = prime_family(expression)
        exponent, formula = (p - 2, "p - 2") if inverse else root(p) if sqrt else (p // 2, "(p - 1)/2")
        notes = [
            f"Prime: {p.bit_length()} bits, family {family}",
            f"The paper's method for it: {inversion_method if inverse else root_method}",
            f"Exponent: {formula}",
        ]

    def find(method: str, limit: int | None) -> AdditionChain:
        width = None if compare and method in ("binary", "best") else window
        return addition_chain(
            exponent, method, sqr_cost, limit, effort=effort, window=width, inv_cost=inv_cost
        )

    def cost(chain: AdditionChain) -> float:
        return round(chain.M + sqr_cost * chain.S + (inv_cost or 0) * chain.I, 6)

    method = method or "best"
    if compare:
        rows = [(each, find(each, max_registers)) for each in METHODS]
    elif trade_off:
        rows = [(method, found) for found in frontier(partial(find, method), max_registers, cost)]
    else:
        rows = [(method, find(method, max_registers))]

    if emit:
        click.echo(rows[0][1].emit(emit), nl=False)
    elif as_json:
        for name, found in rows:
            click.echo(json.dumps({"method": name, "cost": cost(found), **json.loads(found.emit("json"))}))
    else:
        click.echo("".join(f"{note}\n" for note in notes), nl=False)
        heading = f"M+{sqr_cost:g}S" + (f"+{inv_cost:g}I" if inv_cost else "")
        width = max(11, len(heading) + 2)
        click.echo(f"{'method':12}{'M':>6}{'S':>7}{'I':>3}{heading:>{width}}{'registers':>11}")
        for name, found in rows:
            counts = f"{found.M:6}{found.S:7} {found.I:2}"
            click.echo(f"{name:12}{counts}{cost(found):{width}.1f}{found.registers:11}")


def exclusive(**options: object) -> None:
    given = [f"--{name.replace('_', '-')}" for name, value in options.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"{' and '.join(given)} exclude each other")


def root(p: int) -> tuple[int, str]:
    """The exponent that a square root modulo p needs, and its formula."""
    if p % 4 == 3:
        return (p + 1) // 4, "(p + 1)/4"
    twos = ((p - 1) & (1 - p)).bit_length() - 1
    if p >> twos == 1:
        raise InputError("p - 1 is a power of two, so Tonelli-Shanks needs no exponentiation")
    return p >> (twos + 1), f"(q - 1)/2 for p - 1 = 2^{twos}*q, which starts Tonelli-Shanks"


def frontier(
    find: Callable[[int | None], AdditionChain], limit: int | None, cost: Callable[[AdditionChain], float]
) -> Iterator[AdditionChain]:
    """Chains with ever more registers, each cheaper than all before it."""
    chains = [find(limit)]
    limits = [n for n in (2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48, 64, 96, 128) if n < chains[0].registers]
    with progress_bar("Register limits") as report:
        for done, fewer in enumerate(limits, 1):
            with suppress(InputError):  # the method needs more registers than this
                chains.append(find(fewer))
            if report:
                report(done / len(limits))
    cheapest = float("inf")
    for found in sorted(chains, key=lambda found: (found.registers, cost(found))):
        if cost(found) < cheapest:
            cheapest = cost(found)
            yield found
