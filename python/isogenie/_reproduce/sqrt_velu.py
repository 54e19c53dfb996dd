"""Figures 1 and 3 of "Efficient Implementation of √élu's Formulas"."""

from collections.abc import Mapping
from math import sqrt
from statistics import mean, median

from .. import GF, isogeny_cost
from .kernels import Variant, degrees, isogeny_jobs, kernels
from .report import TOLERANCE, Line, Lines, Plot, Result, Table, figures, span, speed_ups, verdict
from .timing import Effort, race, sample, scalar_backend

PRIME = "csidh-512"
# The paper states its savings for the degrees above this one.
LARGE = 89
SAVING_AT_191 = 0.0564
# The least and the most time that the paper saves against the original partition.
SAVINGS = {"Final + LZYR": (0.0444, 0.1096), "Final + INTL": (0.0854, 0.1605)}


def crossover(velu: Mapping[int, int], other: Mapping[int, int]) -> int | None:
    """The degree from which the other formulas always take fewer products.

    >>> crossover({3: 9, 5: 20, 7: 30, 11: 50}, {3: 8, 5: 20, 7: 29, 11: 40})
    7
    """
    wins = (degree for degree in velu if all(other[n] < velu[n] for n in velu if n >= degree))
    return min(wins, default=None)


def _panels(unit: str, series: Mapping[str, Mapping[int, float]], first: int) -> list[Lines]:
    """The paper's own plot, then the savings of the series after number `first` against that one."""
    baseline = list(series.values())[first]
    costs, savings = [], []
    for index, (label, values) in enumerate(series.items()):
        costs.append(Line(label, list(values), [value / sqrt(n) for n, value in values.items()], index))
        if index > first:
            large = [n for n in values if n >= 37]
            saved = [100 * (1 - values[n] / baseline[n]) for n in large]
            savings.append(Line(label, large, saved, index, "dots"))
    return [
        Lines("degree ℓ", f"{unit} / √ℓ", costs),
        Lines("degree ℓ", "% saved against the original partition", savings, from_zero=False),
    ]


def products(effort: Effort) -> Result:
    every = degrees(GF(PRIME))
    chosen = sorted({*(n for n in every if n <= LARGE), *sample(every, effort.stride), 191, 353})

    def counts(algorithm: str) -> dict[int, int]:
        costs = {degree: isogeny_cost(degree, 1, algorithm=algorithm) for degree in chosen}
        return {degree: cost.M + cost.S for degree, cost in costs.items()}

    velu, original, final = map(counts, ["velu", "sqrt-velu-original", "sqrt-velu"])
    saving = {degree: 1 - final[degree] / original[degree] for degree in chosen}
    large = [degree for degree in chosen if degree >= 73]
    fewer = sum(saving[degree] > 0 for degree in large)
    before, after = crossover(velu, original), crossover(velu, final)
    table = Table(
        "Counted M + S for a codomain and one image at the degrees of CSIDH-512, each with its best (b, b′).",
        ["ℓ", "Vélu", "Original partition", "Final partition", "Saving"],
        [[n, velu[n], original[n], final[n], f"{saving[n]:.1%}"] for n in (17, 37, 73, 83, 191, 353, 587)],
    )
    verdicts = [
        verdict(
            all(saving[n] > 0 for n in large if n != 353),
            f"The final partition takes fewer products at {fewer} of the {len(large)} degrees counted from "
            f"73 on, saving {span((saving[n] for n in large), '.1%')}; in the paper, at all but 353.",
        ),
        verdict(
            abs(saving[191] / SAVING_AT_191 - 1) <= TOLERANCE,
            f"At ℓ = 191 it saves {saving[191]:.2%}; in the paper {SAVING_AT_191:.2%}.",
        ),
        verdict(
            (before, after) == (83, 73),
            f"√élu beats Vélu from ℓ = {before} on the original partition and from {after} on the final one; "
            "in the paper, from 83 and 73.",
            "The formulas here evaluate polynomials of half the degree.",
        ),
    ]
    series = {"Vélu": velu, "original partition": original, "final partition": final}
    costs, savings = _panels("products", series, 1)
    star = Line("the paper's at ℓ = 191", [191], [100 * SAVING_AT_191], 0, "published")
    plot = Plot("sqrt-velu-1", [costs, savings._replace(lines=[*savings.lines, star])])
    return Result("Figure 1: products", [table], verdicts, plot)


def times(effort: Effort) -> Result:
    scalar, default = scalar_backend(), GF(PRIME)
    separate, lazy, interleaved = (
        GF(PRIME, backend=scalar, sum_of_products=method) for method in ("separate", "lazy", "interleaved")
    )
    every = degrees(default)
    chosen = sorted({*sample(every[1:], effort.stride), 97, 191})
    large = [n for n in chosen if n > LARGE]
    torsion = [kernels(field, [3, *chosen]) for field in (separate, lazy, interleaved, default)]
    variants = {
        "Original partition": Variant(torsion[0], 1, "sqrt-velu-original"),
        "Final partition": Variant(torsion[0], 1, "sqrt-velu"),
        "Final + LZYR": Variant(torsion[1], 1, "sqrt-velu"),
        "Final + INTL": Variant(torsion[2], 1, "sqrt-velu"),
        f"Default, {default.backend}": Variant(torsion[3], 1),
    }
    series: dict[str, dict[int, float]] = {name: {} for name in variants}
    for degree in effort.sweep(chosen):
        best = race(isogeny_jobs(degree, variants.values()), effort.scaled(3 / len(chosen)))
        for name, seconds in zip(variants, best, strict=True):
            series[name][degree] = 1e6 * seconds
    baseline = series["Original partition"]
    savings = {name: [1 - series[name][n] / baseline[n] for n in large] for name in variants}
    shown = 97, 191, 587
    rows = [
        [
            name,
            *(figures(series[name][degree]) for degree in shown),
            span(savings[name], ".1%") if series[name] is not baseline else "",
            span(SAVINGS[name], ".1%") if name in SAVINGS else "",
        ]
        for name in variants
    ]
    table = Table(
        f"Microseconds for a codomain and one image on {scalar}, and the time saved over {len(large)} "
        f"degrees above {LARGE}. The first two rows reduce every product. LZYR is lazy reduction, and "
        "INTL interleaves the reduction with a sum of products.",
        ["", *(f"ℓ = {degree}" for degree in shown), "Saving", "In the paper"],
        rows,
    )
    medians = {name: median(savings[name]) for name in SAVINGS}
    verdicts = [
        verdict(
            low <= medians[name] <= high,
            f"{name} saves a median of {medians[name]:.1%}; in the paper {span([low, high], '.1%')}.",
        )
        for name, (low, high) in SAVINGS.items()
    ]
    ahead = median(series["Final + LZYR"][n] / series["Final + INTL"][n] for n in large)
    lazy_time, interleaved_time = (1 - mean(ends) for ends in SAVINGS.values())
    subject = "INTL against LZYR, by the median and by the middle of the paper's ranges"
    verdicts.append(speed_ups(subject, [ahead], [lazy_time / interleaved_time]))
    costs, saved = _panels("µs", series, 0)
    bands = [
        (f"{name}: the paper's range", 100 * low, 100 * high, list(variants).index(name))
        for name, (low, high) in SAVINGS.items()
    ]
    plot = Plot("sqrt-velu-3", [costs._replace(from_zero=False), saved._replace(bands=bands)])
    return Result("Figure 3: LZYR and INTL", [table], verdicts, plot)
