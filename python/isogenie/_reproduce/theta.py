"""Tables 1 to 4 of "A Note on (2,2)-isogenies via Theta Coordinates"."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count
from math import isqrt
from typing import Any, NamedTuple

from .. import GF, FieldElement, MontgomeryCurve, NotPrimeError, Point, ProductIsogeny
from .._core import _theta_blocks, _theta_totals
from .report import Bars, Plot, Result, Table, Verdict, figures, span, speed_ups, verdict
from .timing import Effort, Job, race, scalar_backend

# The primes of the benchmarks of Dartois, Maino, Pope and Robert, by the length of the chain.
PRIMES = {
    126: "2^128 * 3^76 * 5 * 7 - 1",
    208: "2^210 * 3^106 * 5 - 1",
    632: "2^634 * 3^6 * 5^4 * 7^3 * 59 * 71^3 * 3023 * 3359 * 4409 * 5039 * 6299 * 6719 * 9181 * 19531"
    " * 22679 * 41161 * (11 * 13 * 17 * 19 * 29 * 37 * 41 * 43 * 83 * 89 * 127 * 139 * 167 * 211 * 251 * 281"
    " * 419 * 421 * 503 * 631 * 701 * 839 * 1009 * 1259 * 2309 * 2521 * 2647 * 2729 * 3061 * 3779)^2 - 1",
}
# The prices of M, S and I in those authors' code.
PRICES = {126: (74, 52, 3314), 208: (188, 153, 5939), 632: (2717, 2265, 54823)}
# Tables 3 and 4: the paper's mixed strategy, then those authors' latest and original versions.
PRODUCTS = {126: (24224, 25235, 35025), 208: (45158, 46356, 56678), 632: (157747, 160744, 175031)}
MILLISECONDS = {126: (2.555, 2.568, 3.551), 208: (10.038, 10.299, 12.737), 632: (534.82, 540.52, 597.20)}


class Cost(NamedTuple):
    S: int
    M: int
    inversions: int = 0

    def __str__(self) -> str:
        return f"{self.S}S + {self.M}M{' + I' * self.inversions}" if any(self) else ""


GLUING = "Doubling", "Recovery of y", "Codomain", "Evaluation"
GENERIC = "Precomputation", "Doubling", "Codomain", "Evaluation"


def _counted(method: str, blocks: Sequence[str]) -> list[Cost]:
    costs = {block: Cost(*cost) for name, block, cost in _theta_blocks() if name == method}
    return [costs[block.lower()] for block in blocks]


def _counts(subject: str, blocks: Sequence[str], paper: list[Cost], here: list[Cost]) -> list[Verdict]:
    rows = list(zip(map(str.lower, blocks), paper, here, strict=True))
    same = ", ".join(block for block, theirs, ours in rows if ours == theirs)
    other = "; ".join(f"{block} {ours}, not {theirs}" for block, theirs, ours in rows if ours != theirs)
    found = [verdict(True, f"{subject}, exactly as published: {same}.")] if same else []
    return found + ([verdict(False, f"{subject}: {other}.")] if other else [])


def gluing(effort: Effort) -> Result:
    before = [Cost(12, 12), Cost(0, 0), Cost(8, 13, 1), Cost(18, 82, 1)]
    paper = [Cost(8, 14), Cost(6, 22), Cost(8, 4), Cost(18, 81)]
    ladder, direct = _counted("ladder", GLUING), _counted("direct", GLUING)
    table = Table(
        "Counted for one point of the product; a product by a curve constant is an M. Here the points and "
        "curves are projective, and an evaluation includes 4S for the next step. The direct codomain "
        "includes what replaces the change of basis, and the checks of the kernel.",
        ["", "Dartois et al.", "Paper", "Here, its ladder", "Here, direct (default)"],
        list(zip(GLUING, before, paper, ladder, direct, strict=True)),
    )
    return Result("Table 1: the gluing", [table], _counts("The ladder", GLUING, paper, ladder))


def generic(effort: Effort) -> Result:
    latest = [Cost(6, 16), Cost(8, 8), Cost(8, 11), Cost(4, 4)]
    paper = [Cost(4, 12), Cost(8, 8), Cost(8, 9), Cost(4, 4)]
    original = [Cost(4, 21, 1), Cost(8, 6), Cost(8, 13, 1), Cost(4, 3)]
    free, inverting = _counted("inversion-free", GENERIC), _counted("inverting", GENERIC)
    table = Table(
        "Counted for one point. The inverting formulas here normalise the constants of the others.",
        ["", "Dartois et al., latest", "Paper", "Here", "Dartois et al., original", "Here, inverting"],
        list(zip(GENERIC, latest, paper, free, original, inverting, strict=True)),
    )
    verdicts = _counts("Without inversions", GENERIC, paper, free)
    verdicts += _counts("With inversions", GENERIC, original, inverting)
    return Result("Table 2: a generic step", [table], verdicts)


def totals(effort: Effort) -> Result:
    here = {n: [round(cost / PRICES[n][0]) for cost in _theta_totals(n, PRICES[n])] for n in PRICES}
    table = Table(
        "A whole chain in M, planned and priced here from the counts of the paper's Tables 1 and 2.",
        ["n", "Original", "In the paper", "Latest", "In the paper", "Mixed", "In the paper"],
        [[n, *(each[n][k] for k in (2, 1, 0) for each in (here, PRODUCTS))] for n in here],
    )
    same = sum(here[n][k] == PRODUCTS[n][k] for n in here for k in (1, 2))
    excess = [PRODUCTS[n][0] / here[n][0] - 1 for n in here]
    verdicts = [
        verdict(same == 6, f"{same} of the 6 totals of Dartois et al. come out exactly."),
        verdict(
            not any(excess),
            f"The paper's own totals are {span(excess, '.1%')} above the optimum for its counts.",
            "It charges every step of the leftmost subtree as a gluing evaluation; only the first is one.",
        ),
    ]
    return Result("Table 3: whole chains", [table], verdicts)


def _two_squares(prime: int) -> tuple[int, int]:
    """Cornacchia's algorithm for a prime that is 1 modulo 4.

    >>> _two_squares(29)
    (5, 2)
    """
    a, b = prime, int(GF(prime)(-1).sqrt_vartime())
    while b * b > prime:
        a, b = b, a % b
    return b, isqrt(prime - b * b)


def diamond(field: GF, n: int) -> tuple[list[tuple[Point, Point]], set[FieldElement]]:
    """A kernel on the fast path, and the j-invariants of its codomain by Kani's lemma and Vélu's formulas.

    On y² = x³ + x, f is u times an isogeny of degree 3^5, and g = a + b·i has the degree 2^n − deg f.
    """
    curve, degree = MontgomeryCurve(field, 0), 3**5
    basis, K = curve.torsion_basis(2 ** (n + 2)), curve.torsion_basis(degree)[0]
    f = curve.isogeny(K, degree)

    def times_i(P: Point) -> Point:
        x, y = P.xy() or (0, 0)
        return curve(-x, field.gen() * y)

    for u in count(1, 2):
        try:
            a, b = _two_squares(2**n - degree * u * u)
        except NotPrimeError:
            continue
        kernel = [(u * f(P), a * P + b * times_i(P)) for P in basis]
        if ProductIsogeny((f.codomain(), curve), kernel, n).is_generic():
            break
    other = curve.isogeny(a * K + b * times_i(K), degree).codomain()
    return kernel, {curve.j_invariant(), other.j_invariant()}


def _jobs(field: GF, n: int, methods: Sequence[Mapping[str, Any]]) -> list[Job]:
    kernel, expected = diamond(field, n)
    chain = partial(ProductIsogeny, [P.curve() for P in kernel[0]], kernel, n, check=False)

    def job(method: Mapping[str, Any]) -> Job:
        return Job(
            f"the chain of {n} steps",
            lambda: chain(**method).codomain(),
            lambda curves: {curve.j_invariant() for curve in curves} == expected,
        )

    return [job(method) for method in methods]


def times(effort: Effort, lengths: Sequence[int] = tuple(PRIMES)) -> Result:
    scalar, here, bits = scalar_backend(), {}, {}
    methods = [{"formulas": name, "gluing": "ladder"} for name in ("mixed", "inversion-free", "inverting")]
    for n in effort.sweep(lengths):
        field = GF(PRIMES[n], 2, backend=scalar)
        here[n] = [1e3 * seconds for seconds in race(_jobs(field, n, [*methods, {}]), effort)]
        bits[n] = field.characteristic().bit_length()
    names = ["Mixed", "Inversion-free", "Inverting", "Mixed, direct gluing"]
    rows = [
        [
            name,
            *(figures(each[n][k]) if k < len(each[n]) else "" for n in here for each in (here, MILLISECONDS)),
        ]
        for k, name in enumerate(names)
    ]
    table = Table(
        f"Milliseconds for the codomain on {scalar}, at the paper's primes. The first three rows use its "
        "ladder; its figures in the second and third are those of the latest and the original code of "
        "Dartois et al.",
        ["", *(name for n in here for name in (f"{bits[n]} bits, n = {n}", "Paper"))],
        rows,
    )
    ours, theirs = (
        {k: [each[n][k] / each[n][0] for n in here] for k in (1, 2)} for each in (here, MILLISECONDS)
    )
    shared = "Here the baseline also has the ladder and the cheaper codomain."
    verdicts = [speed_ups(f"Mixed against {names[k].lower()}", ours[k], theirs[k], shared) for k in (2, 1)]
    groups = [f"n = {n}" for n in here]
    panels = [
        Bars(f"speed-up of mixed over {names[k].lower()}", groups, {"": (theirs[k], ours[k])}) for k in (2, 1)
    ]
    return Result("Table 4: times", [table], verdicts, Plot("theta-4", panels))
