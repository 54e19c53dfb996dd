"""Times each backend beside the peers. `scripts/benchmark` installs those and runs this."""

import json
import os
import re
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import TextIO

import click

import isogenie as iso

from . import ctidh, report, sqisign, systems
from .race import Row, race


@click.command()
@click.option("--only", default="", metavar="REGEX", help="Run the jobs whose names match.")
@click.option("--seconds", default=2.0, show_default=True, help="The least time for each job.")
@click.option("--chart", type=click.Path(dir_okay=False, path_type=Path), help="A .svg or .png to draw.")
@click.option("--json", "data", type=click.File("w"), help="A file for the seconds.")
@click.option("--cpu", default=report.processor, help="The processor's name, where a hypervisor hides it.")
def main(only: str, seconds: float, cpu: str, chart: Path | None, data: TextIO | None) -> None:
    """Time Isogenie beside highctidh, sqisign-verify, Sage and PARI, in turns on one core."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    def run(*modules) -> list[Row]:
        rows = []
        for job in (job for module in modules for job in module.jobs() if re.search(only, job.name)):
            click.echo(job.name, err=True)
            rows += race(job, iso.backends(), seconds)
        return rows

    assembly = run(ctidh, sqisign)
    if not (rows := assembly + run(systems)):
        raise click.BadParameter("no job has such a name", param_hint="--only")
    click.echo(
        f"One core of {cpu}. Isogenie {iso.__version__}, highctidh {version('highctidh')}, "
        f"passagemath {version('passagemath-schemes')}, PARI {systems.PARI_VERSION}. "
        "Odd degrees are on the prime of CSIDH-512, and the jobs on E[2^216] on that of SIKEp434. "
        "In brackets: the peer's time divided by Isogenie's.\n"
    )
    click.echo(report.table(rows))
    if data:
        json.dump([asdict(row) for row in rows], data)
    if chart and assembly:
        # The portable backend is for CPUs that cannot run the peers' assembly.
        report.draw(
            assembly, [name for name in iso.backends() if name != "portable"] or ["portable"], cpu, chart
        )


main()
