"""Lengths of chains for inversion (S = M) at the quick and the default effort, and the time to find them."""

import time

import isogenie as iso

EXPONENTS = [
    "2^253*3^161*7-1 - 2",
    "2^254*3^158*71+1 - 2",
    "5^108*7^89*732+1 - 2",
    "5^108*7^90*102+1 - 2",
    "2^379*3^239*497-1 - 2",
    "2^509*3^320*107-1 - 2",
    "csidh-512 - 2",
    "SIKEp751 - 2",
    "5*2^248-1 - 2",
    "2^255-19 - 2",
    "2^256-2^32-977 - 3",
    "3^10337",
]


def main() -> None:
    print(f"{'exponent':24}{'quick':>7}{'ms':>8}{'default':>9}{'ms':>8}")
    for exponent in EXPONENTS:
        print(f"{exponent:24}", end="")
        for effort, width in (0, 7), (3, 9):
            start = time.perf_counter()
            chain = iso.addition_chain(exponent, sqr_cost=1, effort=effort)
            print(f"{chain.M + chain.S:{width}}{1e3 * (time.perf_counter() - start):8.1f}", end="")
        print()


if __name__ == "__main__":
    main()
