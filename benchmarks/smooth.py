"""Isogenies of smooth degree over Fp², with a checked kernel and three images, on each backend."""

import timeit
from collections.abc import Callable
from functools import partial
from itertools import count

import isogenie as iso

P254 = "2^75*3^36*23^2*59^2*101^2*109^2*197^2*491^2*743^2*1913^2 - 1"
CASES = [
    ("SIKEp434", "2^216", 2**216),
    ("SIKEp434", "3^137", 3**137),
    ("SIKEp503", "3^159", 3**159),
    ("SIKEp751", "2^372", 2**372),
    ("SIKEp751", "3^239", 3**239),
    (P254, "2^75·3^36·23²·59²", 2**75 * 3**36 * 23**2 * 59**2),
]


def job(prime: str, degree: int, backend: str) -> Callable[[], object]:
    field = iso.GF(prime, 2, backend=backend)
    curve, cofactor = iso.MontgomeryCurve(field, 6), (field.characteristic() + 1) // degree
    points = [curve.x_point((x, 2)) for x in range(3)]
    for x in count():
        run = partial(curve.isogeny, cofactor * curve.x_point((x, 1)), degree, points)
        try:
            run()
        except iso.KernelError:
            continue
        return run


def main() -> None:
    backends = iso.backends()
    print("| Bits of p | Degree |", *(f"`{name}`, ms |" for name in backends))
    print("|---" * (len(backends) + 2) + "|")
    for prime, name, degree in CASES:
        jobs = [job(prime, degree, backend) for backend in backends]
        turns = [[timeit.timeit(run, number=1) for run in jobs] for _ in range(200)]
        times = (f"{1e3 * min(column):.2f} |" for column in zip(*turns, strict=True))
        bits = iso.GF(prime).characteristic().bit_length()
        print(f"| {bits} | {name} |", *times)


if __name__ == "__main__":
    main()
