"""Isogenies of smooth degree over Fp², with a checked kernel and three images.

Prints the least time on each backend, and the cost model's cycles and lane occupancy for IFMA.
"""

import timeit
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


def milliseconds(prime: str, degree: int, backend: str) -> float:
    field = iso.GF(prime, 2, backend=backend)
    curve, cofactor = iso.MontgomeryCurve(field, 6), (field.characteristic() + 1) // degree
    points = [curve.x_point((x, 2)) for x in range(3)]
    for x in count():
        run = partial(curve.isogeny, cofactor * curve.x_point((x, 1)), degree, points)
        try:
            run()
        except iso.KernelError:
            continue
        break
    return 1e3 * min(timeit.repeat(run, number=1, repeat=15))


def main() -> None:
    backends = iso.backends()
    print("| Bits of p | Degree |", *(f"`{name}`, ms |" for name in backends), "IFMA cycles | Occupancy |")
    print("|---" * (len(backends) + 4) + "|")
    for prime, name, degree in CASES:
        field = iso.GF(prime, 2, backend="ifma-model")
        model = iso.plan(field, degree, 3).strategy
        times = (f"{milliseconds(prime, degree, backend):.2f} |" for backend in backends)
        lanes = "no lanes" if model.occupancy is None else f"{model.occupancy:.0%}"
        bits = field.characteristic().bit_length()
        print(f"| {bits} | {name} |", *times, f"{model.cycles / 1e6:.1f}M | {lanes} |")


if __name__ == "__main__":
    main()
