"""`isogenie primes`."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict
from itertools import islice

import click

from .. import InputError, SmoothPrime, rank_primes
from .. import primes as search
from .._core import prime_shape
from .progress import progress_bar

SIGNS = {"minus": [-1], "plus": [1], "both": [-1, 1]}


@click.command()
@click.argument("factors", nargs=-1)
@click.option("--odd-primes", default="0", metavar="N", help="Also the first N odd primes, as in CSIDH.")
@click.option("--cofactors", default="1", metavar="RANGE", show_default=True, help="The range of f.")
@click.option("--prime-cofactor", is_flag=True, help="f must be a further prime.")
@click.option("--sign", type=click.Choice(list(SIGNS), case_sensitive=False), help="[default: minus]")
@click.option("--bits", metavar="RANGE", help="The bit lengths wanted.")
@click.option("--balance", metavar="BITS", help="Keep the powers within this many bits of each other.")
@click.option("--shard", default="0/1", metavar="I/N", help="Search only part I of N, counted from 0.")
@click.option("--threads", default="0", metavar="N", help="[default: every core]")
@click.option("--limit", type=click.IntRange(1, sys.maxsize), metavar="N", help="Stop after N primes.")
@click.option(
    "--rank",
    type=click.Choice(["chain", "kernel"], case_sensitive=False),
    help="Wait for all, then list them from the cheapest chain or the fastest kernel.",
)
@click.option("--json", "as_json", is_flag=True, help="Print each prime as a line of JSON.")
def primes(
    factors: tuple[str, ...],
    odd_primes: str,
    cofactors: str,
    prime_cofactor: bool,
    sign: str | None,
    bits: str | None,
    balance: str | None,
    shard: str,
    threads: str,
    limit: int | None,
    rank: str | None,
    as_json: bool,
) -> None:
    """Search for primes f*FACTORS - 1 or + 1, and print them as they are found.

    A factor is a prime with a RANGE of exponents: 2^216, 2^200..260 or, with --bits, 3^1..
    Both ends of a RANGE count. The shape may end in its sign, as in '2^216*3^137-1'.

    \b
      isogenie primes 2^1.. 3^1.. --bits 430..440 --balance 4
      isogenie primes 2^240..250 --cofactors 1..99 --rank kernel
      isogenie primes 2^2 --odd-primes 73 --cofactors 1..999 --prime-cofactor
    """
    if not factors and odd_primes == "0":
        raise click.UsageError("give at least one factor, such as 2^240..250")
    try:
        powers, offset = prime_shape(list(factors)) if factors else ([], None)
    except InputError as error:
        raise click.UsageError(str(error)) from error
    if sign and offset and SIGNS[sign] != [offset]:
        raise click.UsageError(f"the shape ends in {offset:+}, but --sign is {sign}")
    index, slash, count = shard.partition("/")
    if not slash:
        raise click.UsageError("--shard takes I/N, such as 0/8")
    with progress_bar("Searching") as report:
        found: Iterable[SmoothPrime] = search(
            powers,
            odd_primes=odd_primes,
            cofactors=cofactors,
            prime_cofactor=prime_cofactor,
            signs=offset or SIGNS[sign or "minus"],
            bits=bits,
            balance=balance,
            shard=(index, count),
            threads=threads,
            progress=report,
        )
        found = islice(found, limit)
        total = 0
        for prime in rank_primes(found, rank) if rank else found:
            # Not click.echo: a progress bar takes over sys.stdout to keep lines above itself.
            print(as_line(prime, ranked=bool(rank), as_json=as_json), flush=True)
            total += 1
    if not total:
        click.echo("There is no prime in this range.", err=True)


def as_line(prime: SmoothPrime, ranked: bool, as_json: bool) -> str:
    bits = prime.p.bit_length()
    if as_json:
        record: dict[str, object] = {"expression": prime.expression, "p": hex(prime.p), "bits": bits}
        record |= {"factors": prime.factors, "cofactor": prime.cofactor, "sign": prime.sign}
        if ranked:
            record |= {"chain_cost": prime.chain_cost, "kernel": asdict(prime.kernel)}
        return json.dumps(record)
    line = f"{prime.expression:27} {bits:5} bits"
    if ranked:
        kernel = prime.kernel
        line += f"  chain {prime.chain_cost:.1f}"
        line += f"  {kernel.limbs} limbs, {kernel.zero_limbs} zero, {kernel.spare_bits} spare bits"
    return line
