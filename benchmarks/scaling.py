"""Time and memory of one isogeny with two images, against its degree, over a prime of 255 bits. For Linux."""

import multiprocessing
import re
import timeit
from functools import partial
from itertools import count
from pathlib import Path

import isogenie as iso

DEGREES = 1009, 10_007, 100_003, 1_000_003, 10_000_019


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(p: int, degree: int) -> tuple[float, float, float]:
    """The megabytes by which the first run raises the peak, then milliseconds on one thread and on two."""
    curve = iso.MontgomeryCurve(iso.GF(p), 0)
    multiples = ((p + 1) // degree * curve.x_point(x) for x in count(2))
    kernel = next(point for point in multiples if not point.is_zero())
    run = partial(curve.isogeny, kernel, degree, [curve.x_point(3), curve.x_point(5)], check=False)
    before = peak_megabytes()
    phi = run()
    growth = peak_megabytes() - before
    assert phi.codomain() != curve and all(((p + 1) * image).is_zero() for image in phi.images)
    runs = max(30, min(1000, 100_000_000 // degree))
    one, two = (min(timeit.repeat(partial(run, threads=n), number=1, repeat=runs)) for n in (1, 2))
    return growth, 1e3 * one, 1e3 * two


def main() -> None:
    factors = {2: 2, 3: 104} | dict.fromkeys(DEGREES, 1)
    p = next(iso.primes(factors, cofactors="1..")).p
    print(f"{p.bit_length()} bits, on {iso.GF(p).backend}\n")
    print("| ℓ | One thread, ms | Against the last row | Two threads, ms | Memory, MB |\n" + "|--:" * 5 + "|")
    last = None
    for degree in DEGREES:
        # A new process has a new peak.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            memory, one, two = pool.apply(measure, (p, degree))
        print(f"| {degree} | {one:.2f} | {f'{one / last:.1f}' if last else ''} | {two:.2f} | {memory:.0f} |")
        last = one


if __name__ == "__main__":
    main()
