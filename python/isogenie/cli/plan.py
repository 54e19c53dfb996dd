"""`isogenie plan`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from .. import GF
from .. import plan as make_plan
from .cases import backend_option
from .pictures import picture_option, save


@click.command()
@click.argument("prime")
@click.argument("degree")
@click.option("--extension", type=click.IntRange(1, 2), default=1, help="1 for Fp (the default), 2 for Fp2.")
@click.option("--nonresidue", metavar="N", help="i^2 in Fp2. Default: -1.")
@click.option("--points", type=click.IntRange(0, 64), default=0, help="The abscissas to map. Default: 0.")
@backend_option
@click.option("--steps", is_flag=True, help="Also list each multiplication and isogeny of a chain.")
@picture_option("a chain's strategy")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
def plan(
    prime: str,
    degree: str,
    extension: int,
    nonresidue: str | None,
    points: int,
    backend: str | None,
    steps: bool,
    picture: Path | None,
    as_json: bool,
) -> None:
    """Show what an isogeny of DEGREE over PRIME would run, and its cost in M, S and time.

    Both are numbers or expressions, and PRIME may be a name. A prime degree has a partition, and any other
    degree a strategy.
    """
    found = make_plan(GF(prime, extension, nonresidue=nonresidue, backend=backend), degree, points)
    strategy = found.strategy
    if picture:
        save(found.plot(), picture)
    if as_json:
        chain = strategy and {key: getattr(strategy, key) for key in ("degrees", "splits", "optimal")}
        answer = {"backend": found.base_field.backend, "strategy": chain}
        partitions = [asdict(step) for step in found.odd_steps]
        click.echo(
            json.dumps(
                answer | {"odd_steps": partitions, "M": found.M, "S": found.S, "seconds": found.seconds}
            )
        )
    else:
        click.echo(f"{found}\n\n{strategy}" if steps and strategy else str(found))
