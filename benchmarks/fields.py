"""Milliseconds for elements of extensions and for polynomials, beside those of PARI. Needs cypari2."""

import random
import timeit
from collections.abc import Callable, Iterator

import cypari2

import isogenie as iso

pari = cypari2.Pari(size=1 << 28)
Row = tuple[str, Callable[[], object], Callable[[], object]]


def over_fp(p: int, coefficients: list[iso.FieldElement]) -> cypari2.Gen:
    return pari.Polrev([int(c) for c in coefficients]) * pari.Mod(1, p)


def elements(p: int, k: int) -> Iterator[Row]:
    field = iso.GF(p, k)
    z = field.random_element(1)
    theirs = over_fp(p, z.polynomial().list()).lift().subst("x", over_fp(p, field.modulus().list()).ffgen())
    exponent = random.Random(1).randrange(field.order())
    name = f"GF(p^{k}), {p.bit_length()} bits"
    yield f"{name}: a random power", lambda: z**exponent, lambda: theirs**exponent
    yield f"{name}: an inverse", lambda: ~z, lambda: theirs**-1


def polynomials(p: int, degree: int) -> Iterator[Row]:
    ring = iso.PolynomialRing(iso.GF(p))
    f, g = (ring.random_element(degree, seed=seed) for seed in (1, 2))
    u, v = (over_fp(p, h.list()) for h in (f, g))
    name = f"Degree {degree}, {p.bit_length()} bits"
    if degree >= 1000:
        yield f"{name}: a product", lambda: f * g, lambda: u * v
        yield f"{name}: a gcd", lambda: f.gcd(g), lambda: u.gcd(v)
    else:
        yield f"{name}: roots", f.roots, u.polrootsmod
        yield f"{name}: factors", f.factor, u.factormod


def main() -> None:
    large = 2**250 - 207
    print(f"On {iso.backends()[0]}\n\n| Job | Isogenie, ms | PARI, ms | Ratio |\n|---|--:|--:|--:|")
    groups = [elements(2**64 - 59, 40), elements(large, 12)] + [
        polynomials(large, n) for n in (24, 100, 1000)
    ]
    for name, *calls in (row for group in groups for row in group):
        ours, theirs = (1e3 * min(timeit.repeat(call, number=1, repeat=3)) for call in calls)
        print(f"| {name} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.1f} |")


if __name__ == "__main__":
    main()
