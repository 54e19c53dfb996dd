"""Times sweeps in which every prime or degree is used once, beside PARI and beside the same jobs repeated.

    python benchmarks/sweeps.py

A job starts from integers and ends with the codomain's j-invariant, so the field, the curve and the check
of the kernel are on the clock. PARI tests neither the prime nor the kernel.
"""

import time
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import count
from typing import NamedTuple

import cypari2
import gmpy2

import isogenie as iso

pari = cypari2.Pari(size=1 << 28)


class Job(NamedTuple):
    """The isogeny of y² = x³ + x over Fp whose kernel (x, y) generates."""

    p: int
    degree: int
    x: int
    y: int


def job(p: int, degree: int) -> Job:
    curve = pari.ellinit([1, 0], p)
    while len(kernel := pari.ellmul(curve, pari.random(curve), (p + 1) // degree)) == 1:
        pass
    return Job(p, degree, *map(int, kernel))


def job_on_new_prime(bits: int, degree: int, index: int) -> Job:
    start = 2**bits // (4 * degree) - 10**6 * (index + 1)
    candidates = (4 * degree * k - 1 for k in count(start))
    return job(next(p for p in candidates if gmpy2.is_prime(p)), degree)


def ours(field: Callable[[int], iso.GF], job: Job) -> int:
    curve = iso.MontgomeryCurve(field(job.p), 0)
    return int(curve.isogeny(curve.x_point(job.x), job.degree).codomain().j_invariant())


def theirs(job: Job) -> int:
    curve = pari.ellinit([1, 0], job.p)
    return int(pari.ellinit(pari.ellisogeny(curve, [job.x, job.y], 1), job.p).j())


def mean_seconds(run: Callable[[Job], int], jobs: list[Job]) -> tuple[float, list[int]]:
    start = time.perf_counter()
    answers = [run(job) for job in jobs]
    return (time.perf_counter() - start) / len(jobs), answers


def sweep(name: str, listed: Iterable[Job]) -> None:
    jobs = list(listed)
    run = partial(ours, cache(iso.GF))
    once, answers = mean_seconds(run, jobs)
    peer, expected = mean_seconds(theirs, jobs)
    if answers != expected:
        raise SystemExit(f"{name}: PARI disagrees")
    # Each job's fifth run in a row stands for all later ones.
    later = sum([mean_seconds(run, [job])[0] for _ in range(5)][-1] for job in jobs) / len(jobs)
    print(
        f"| {name} | {peer * 1e6:.0f} µs | {once * 1e6:.0f} µs ({peer / once:.1f}×) | {later * 1e6:.0f} µs |"
    )


def main() -> None:
    print("| Sweep | PARI | Each job once | Each job repeated |\n|---|---:|---:|---:|")
    sweep("1000 primes of 256 bits, ℓ = 101", (job_on_new_prime(256, 101, k) for k in range(1000)))
    degrees = [int(degree) for degree in pari.primes(1001)[1:]]
    sweep(
        "1000 degrees up to 7927, each on a prime of 64 bits", (job_on_new_prime(64, d, 0) for d in degrees)
    )
    p = iso.GF("csidh-512").characteristic()
    sweep("The 74 degrees of CSIDH-512", (job(p, degree) for degree in degrees if (p + 1) % degree == 0))


if __name__ == "__main__":
    main()
