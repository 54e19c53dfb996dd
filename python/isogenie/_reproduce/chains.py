"""Tables 2 to 5 of "On Fast Calculation of Addition Chains for Isogeny-Based Cryptography"."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from .. import GF, AdditionChain, addition_chain
from .._core import _power, prime_family
from .report import Bars, Plot, Result, Table, Verdict, figures, span, speed_ups, verdict
from .timing import Effort, giving, race, require, scalar_backend

PRIME = "2^253·3^161·7 − 1"
# A method reproduces a chain if its cost is within this share of the paper's.
CLOSE = 0.02


class Counts(NamedTuple):
    M: int
    S: int
    registers: int = 0
    inversions: int = 0

    def cost(self) -> float:
        """The paper's measure, without the inversion."""
        return self.M + 0.8 * self.S

    def __str__(self) -> str:
        return f"{self.M}M + {self.S}S{' + I' * self.inversions}"


# Table 3: the method, its window, the counts and the time.
METHODS = {
    "Binary": ("binary", None, Counts(380, 511, 2), 2.978),
    "2-bit digits": ("k-ary", 2, Counts(224, 511, 4), 2.435),
    "4-bit digits": ("k-ary", 4, Counts(141, 511, 16), 2.076),
    "Window": ("window", 8, Counts(87, 508, 20), 1.877),
    "Hybrid": ("hybrid", 8, Counts(76, 508, 21), 1.804),
    "Subtraction": ("subtraction", 8, Counts(56, 508, 21, 1), 1.751),
}
# Tables 4 and 5: the chains for p − 2 and for (p − 1)/2.
FAMILIES = {
    PRIME: (Counts(75, 508, 21), Counts(56, 505, 21, 1)),
    "2^254·3^158·71 + 1": (Counts(79, 514, 19), Counts(58, 507, 19)),
    "5^108·7^89·732 + 1": (Counts(99, 505, 28), Counts(99, 504, 28)),
    "5^108·7^90·102 + 1": (Counts(106, 508, 24), Counts(106, 507, 24)),
}
SIZES = {
    PRIME: (Counts(76, 508, 21), Counts(56, 506, 21, 1)),
    "2^379·3^239·497 − 1": (Counts(108, 770, 26), Counts(84, 762, 27, 1)),
    "2^509·3^320·107 − 1": (Counts(134, 1029, 28), Counts(102, 1020, 29, 1)),
}


def _counts(chain: AdditionChain, p: int, exponent: int) -> Counts:
    """Of a chain that has been run in Fp against Python's own power."""
    require(int(_power(GF(p)(3), chain)) == pow(3, exponent, p), "an addition chain")
    return Counts(chain.M, chain.S, chain.registers, chain.I)


def _costs(subject: str, here: list[Counts], paper: list[Counts]) -> Verdict:
    ratios = [ours.cost() / theirs.cost() for ours, theirs in zip(here, paper, strict=True)]
    return verdict(
        all(abs(ratio - 1) <= CLOSE for ratio in ratios),
        f"{subject} {span(ratios, '.3f')} times the paper's M + 0.8S; {CLOSE:.0%} is allowed.",
    )


def parts(chain: AdditionChain, run: int) -> list[Counts]:
    """The steps that make windows, those before the last `run` bits of the exponent, and those in them.

    >>> [str(part) for part in parts(addition_chain(0b11000011, "window", window=2), 3)]
    ['1M + 1S', '0M + 3S', '1M + 3S']
    """
    registers, made, widest = {0: 1}, [], 1
    for operation, target, *operands in chain.program:
        a, b = registers[operands[0]], registers[operands[-1]]
        widest = max(widest, min(a, b) if operation == "mul" else 1)
        registers[target] = a + b
        made.append((operation, a + b))
    head = chain.exponent >> run
    found = Counter((0 if value <= widest else 1 if value <= head else 2, name) for name, value in made)
    return [Counts(found[part, "mul"], found[part, "sqr"]) for part in range(3)]


def breakdown(effort: Effort) -> Result:
    p = prime_family(PRIME)[0]
    chain = addition_chain(p - 2, "hybrid", window=8)
    paper = [Counts(28, 9), Counts(28, 245), Counts(20, 254), Counts(76, 508)]
    here = [*parts(chain, 254), _counts(chain, p, p - 2)]
    names = "Making the windows", "First half", "Second half", "Total"
    caption = f"The hybrid method for p − 2, where p = {PRIME}, with windows of 8 bits."
    table = Table(caption, ["", "Paper", "Here"], list(zip(names, paper, here, strict=True)))
    return Result("Table 2: one chain in parts", [table], [_costs("The total is", here[3:], paper[3:])])


def methods(effort: Effort) -> Result:
    p, names = prime_family(PRIME)[0], [*METHODS, "Best"]
    chains = [addition_chain(p, method, window=window) for method, window, _, _ in METHODS.values()]
    chains.append(addition_chain(p, effort=effort.search))
    x = GF(p, 2, backend=scalar_backend())((3, 5)).inverse()
    seconds = race([giving("a power", partial(_power, x, chain), x.conjugate()) for chain in chains], effort)
    here, paper = [_counts(chain, p, p) for chain in chains], [row[2] for row in METHODS.values()]
    ours = [seconds[names.index("Window")] / each for each in seconds]
    theirs = [METHODS["Window"][3] / row[3] for row in METHODS.values()]
    published: list[Sequence[object]] = [
        [each, each.registers, f"{ratio:.2f}"] for each, ratio in zip(paper, theirs, strict=True)
    ]
    table = Table(
        f"x^p in Fp² on {scalar_backend()}, with the speed-up over the window method. Best is this project's "
        "search.",
        ["", "Paper", "Registers", "Speed-up", "Here", "Registers", "Speed-up", "µs"],
        [
            [name, *cells, here[k], here[k].registers, f"{ours[k]:.2f}", figures(1e6 * seconds[k])]
            for k, (name, cells) in enumerate(zip(names, published + [[""] * 3], strict=True))
        ],
    )
    verdicts = [_costs("The six methods cost", here[:-1], paper)]
    verdicts += [speed_ups(names[k], [ours[k]], [theirs[k]]) for k in (4, 5)]
    bars = Bars("speed-up over the window method", names[:-1], {"": (theirs, ours[:-1])})
    return Result("Table 3: the methods", [table], verdicts, Plot("chains-3", [bars]))


def _primes(title: str, published: Mapping[str, tuple[Counts, Counts]], effort: Effort) -> Result:
    labels, paper, same, best = [], [], [], []
    for prime, counts in published.items():
        p, _, inversion, root = prime_family(prime)
        exponents = ("p − 2", p - 2, inversion), ("(p − 1)/2", p // 2, root)
        for (name, exponent, method), theirs in zip(exponents, counts, strict=True):
            labels.append([prime if exponent == p - 2 else "", name])
            paper.append(theirs)
            same.append(_counts(addition_chain(exponent, method), p, exponent))
            best.append(_counts(addition_chain(exponent, effort=effort.search), p, exponent))
    table = Table(
        f"With the registers in brackets. The search for the best chain has the effort {effort.search}.",
        ["p", "Exponent", "Paper", "Here, its method", "Here, best"],
        [
            [*label, *(f"{each} ({each.registers})" for each in counts)]
            for label, *counts in zip(labels, paper, same, best, strict=True)
        ],
    )
    ratios = [ours.cost() / theirs.cost() for ours, theirs in zip(best, paper, strict=True)]
    cheaper = sum(ratio < 1 for ratio in ratios)
    text = (
        f"The search is cheaper than the paper for {cheaper} of {len(ratios)} exponents: it costs "
        f"{span(ratios, '.3f')} times as much. It never inverts, and the paper's inversions are not priced."
    )
    return Result(title, [table], [_costs("Its methods cost", same, paper), verdict(not cheaper, text)])


def families(effort: Effort) -> Result:
    return _primes("Table 4: families of primes", FAMILIES, effort)


def sizes(effort: Effort) -> Result:
    return _primes("Table 5: sizes of primes", SIZES, effort)
