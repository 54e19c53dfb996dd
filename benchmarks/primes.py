"""The prime search on one thread, against gmpy2.is_prime on each candidate."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from math import prod

import gmpy2

import isogenie as iso

# The factors with their exponents, and the cofactors.
SEARCHES = {
    "2^248*f-1": ({2: range(248, 249)}, range(1, 100_001)),
    "2^253*3^161*f-1": ({2: range(253, 254), 3: range(161, 162)}, range(1, 10_001)),
    "2^a*3^b*f-1, 512 bits": ({2: range(250, 256), 3: range(157, 163)}, range(1, 301)),
    "2^a*3^b-1, 512 bits": ({2: range(210, 310), 3: range(110, 210)}, range(1, 2)),
    "2^509*3^320*f-1": ({2: range(509, 510), 3: range(320, 321)}, range(1, 3001)),
    "2^1020*3^640*f-1": ({2: range(1020, 1021), 3: range(640, 641)}, range(1, 1001)),
}


def with_gmpy2(factors: dict[int, range], cofactors: range) -> Iterable[int]:
    for exponents in product(*factors.values()):
        base = prod(gmpy2.mpz(prime) ** e for prime, e in zip(factors, exponents, strict=True))
        yield from (int(p) for f in cofactors if gmpy2.is_prime(p := base * f - 1))


def with_isogenie(factors: dict[int, range], cofactors: range) -> Iterable[int]:
    return (prime.p for prime in iso.primes(factors, cofactors=cofactors, threads=1))


def timed(search: Callable[[], Iterable[int]]) -> tuple[float, set[int]]:
    start = time.perf_counter()
    found = set(search())
    return time.perf_counter() - start, found


def main() -> None:
    print(f"{'shape':24}{'primes':>7}{'gmpy2 ms':>10}{'Isogenie ms':>13}{'ratio':>7}")
    for name, arguments in SEARCHES.items():
        (theirs, expected), (ours, found) = (
            min((timed(partial(search, *arguments)) for _ in range(3)), key=lambda run: run[0])
            for search in (with_gmpy2, with_isogenie)
        )
        assert found == expected
        print(f"{name:24}{len(found):7}{1e3 * theirs:10.0f}{1e3 * ours:13.0f}{theirs / ours:7.1f}")


if __name__ == "__main__":
    main()
