"""Figures 4 and 5 and Table 1 of "On the Parallelization of Square-Root Vélu's Formulas"."""

from collections.abc import Sequence
from math import log2, sqrt

from .. import GF
from .._core import _cores, _path_of_model, _path_of_paper, _paths_of_plan
from .kernels import Variant, degrees, isogeny_jobs, kernels
from .report import Line, Lines, Plot, Result, Table, Verdict, figures, speed_ups, verdict
from .timing import Effort, race, sample

LARGEST = 321193
MODELLED = 2, 4, 8
# By the number of cores: the speed-ups of the cost functions, and the best measured ones.
IDEAL = {2: 1.79, 4: 2.96, 8: 4.58}
MEASURED = {2: 1.74, 4: 2.54, 8: 3.44}
# Table 1, in gigacycles on 1, 2 and 4 cores. Its KPS and xISOG are one row here.
GIGACYCLES = {
    "KPS + xISOG": {1: 23.6 + 58.5, 2: 19.2 + 34.5, 4: 16.6 + 25.8},
    "xEVAL": {1: 59.5, 2: 31.0, 4: 19.7},
    "Total": {1: 201.1, 2: 115.7, 4: 81.8},
}
GIGAHERTZ = 2.1


def limit(n: int) -> float:
    """Proposition 5: the speed-up on n ≥ 2 cores as the degree grows.

    >>> [round(limit(n), 2) for n in (2, 4, 8)]
    [1.81, 3.0, 4.65]
    """
    karatsuba: float = n ** log2(3)
    return 26 * sqrt(3 * karatsuba**3) / (9 * n * n + 31 * karatsuba - 9 * n + 18)


def _present() -> list[int]:
    """The numbers of threads to time."""
    return sorted({1, _cores(), *(n for n in MODELLED if n <= _cores())})


def _ratios(costs: Sequence[float]) -> list[float]:
    return [costs[0] / cost for cost in costs]


def _absent(published: Sequence[int]) -> list[Verdict]:
    missing = ", ".join(str(n) for n in published if n > _cores())
    return (
        [Verdict("Not measured", f"Times with more cores than the {_cores()} here: {missing}.")]
        if missing
        else []
    )


def against_cores(effort: Effort) -> Result:
    degree, cores = LARGEST, [1, *MODELLED, 16, 32]
    model = [_path_of_model(degree, n) for n in cores]
    paper = [_path_of_paper(degree, n) for n in cores]
    own = _paths_of_plan(GF("ptest"), degree, cores)
    columns = [[f"{path:.0f} ({paths[0] / path:.2f})" for path in paths] for paths in (model, paper, own)]
    table = Table(
        f"Predictions, not times: the products on the longest path for ℓ = {degree} and two images, with the "
        "speed-up in brackets. The counted columns record the forks of a real run and schedule them. The "
        "paper's partition changes with the cores, so its speed-up can exceed their number.",
        [
            "Cores",
            "Published",
            "Proposition 5",
            "Costs (5) and (6)",
            "Counted, the paper's index system",
            "Counted, automatic plan",
        ],
        [
            [n, IDEAL.get(n, ""), f"{limit(n):.2f}" if n > 1 else "", *cells]
            for n, *cells in zip(cores, *columns, strict=True)
        ],
    )
    ideal, counted = ([_ratios(paths)[cores.index(n)] for n in IDEAL] for paths in (model, paper))
    listed = ", ".join(f"{ratio:.2f}" for ratio in ideal)
    verdicts = [
        verdict(
            [round(ratio, 2) for ratio in ideal] == list(IDEAL.values()),
            f"The cost functions give {listed} on 2, 4 and 8 cores at this degree. "
            "The published figures are these, not the limits of Proposition 5.",
        ),
        speed_ups(
            "Counted on its index system, for 2 to 8 cores",
            counted,
            list(IDEAL.values()),
            "Here the products at the top of the trees fork too.",
        ),
    ]
    lines = [
        Line("paper: Proposition 5", cores, [1, *map(limit, cores[1:])], 0, "model"),
        Line("paper: measured", list(MEASURED), list(MEASURED.values()), 0, "published"),
        Line("predicted here: its index system", cores, _ratios(paper), 1, "predicted"),
        Line("predicted here: automatic plan", cores, _ratios(own), 2, "predicted"),
    ]
    use = [line._replace(y=[y / x for x, y in zip(line.x, line.y, strict=True)]) for line in lines]
    plot = Plot("parallel-4", [Lines("cores", "speed-up", lines, 2), Lines("cores", "use of a core", use, 2)])
    return Result("Figure 4: speed-up against cores", [table], verdicts, plot)


def against_degree(effort: Effort, prime: str = "ptest") -> Result:
    field, threads = GF(prime), _present()
    every = degrees(field)
    # The degrees are evenly spaced but for the first three, and the speed-up changes most at the start.
    chosen = sorted({*every[:6], *sample(every, 6 * effort.stride)})
    torsion, seconds, predicted = kernels(field, chosen), {}, {}
    for degree in effort.sweep(chosen):
        jobs = isogeny_jobs(degree, [Variant(torsion, 2, threads=n) for n in threads])
        seconds[degree] = race(jobs, effort.scaled(0.5))
        predicted[degree] = _ratios(_paths_of_plan(field, degree, [1, *MODELLED]))[1:]
    measured = {degree: _ratios(seconds[degree])[1:] for degree in chosen}
    shown = sorted({*chosen[2:6], *sample(chosen[6:], 6)})
    table = Table(
        f"Speed-ups of a codomain and two images over {prime} on {field.backend}; the plot has {len(chosen)} "
        f"of its {len(every)} degrees. A prediction counts products on the longest path, and leaves out "
        "memory, the inversion and the start of the threads. A job too small to pay for threads runs on one.",
        [
            "ℓ",
            "One thread, ms",
            *(f"Measured on {n}" for n in threads[1:]),
            *(f"Predicted on {n}" for n in MODELLED),
        ],
        [
            [n, figures(1e3 * seconds[n][0]), *(f"{ratio:.2f}" for ratio in measured[n] + predicted[n])]
            for n in shown
        ]
        + [["Paper's best", "", *(MEASURED.get(n, "") for n in threads[1:]), *IDEAL.values()]],
    )
    verdicts = [
        speed_ups(f"ℓ = {chosen[-1]} on {n} threads", [ratio], [MEASURED[n]])
        for n, ratio in zip(threads[1:], measured[chosen[-1]], strict=True)
        if n in MEASURED
    ]
    lines = []
    for index, n in enumerate(MODELLED):
        # Formula (6) needs a baby step for each core.
        valid = [degree for degree in chosen if degree > 2 * n**3]
        model = [_path_of_model(degree, 1) / _path_of_model(degree, n) for degree in valid]
        lines += [
            Line(f"{n} cores: the paper's model", valid, model, index + 1, "model"),
            Line(
                f"{n} cores: predicted here",
                chosen,
                [predicted[d][index] for d in chosen],
                index + 1,
                "predicted",
            ),
            Line(f"{n} cores: the paper's best", [chosen[-1]], [MEASURED[n]], index + 1, "published"),
        ]
    for index, n in enumerate(threads[1:]):
        colour = MODELLED.index(n) + 1 if n in MODELLED else 4
        lines.append(Line(f"{n} cores: measured here", chosen, [measured[d][index] for d in chosen], colour))
    plot = Plot(
        "parallel-5", [Lines("degree ℓ", "speed-up", sorted(lines, key=lambda line: line.colour), 10)]
    )
    return Result("Figure 5: speed-up against degree", [table], verdicts + _absent(MODELLED), plot)


def workload(effort: Effort, prime: str = "sqale-9216", count: int = 333) -> Result:
    field, threads = GF(prime), _present()
    every = degrees(field)[:count]
    chosen = sample(every, effort.stride**2)
    torsion = kernels(field, sorted({*every[:3], *chosen}))
    # The operating system can leave new threads on one core for a whole run, so one timed run is too few.
    sums, repeated = [0.0] * (2 * len(threads)), effort._replace(seconds=0, rounds=2 * effort.rounds)
    for degree in effort.sweep(chosen):
        jobs = isogeny_jobs(degree, [Variant(torsion, k, threads=n) for k in (0, 2) for n in threads])
        sums = [a + b for a, b in zip(sums, race(jobs, repeated), strict=True)]
    first, total = sums[: len(threads)], sums[len(threads) :]
    here = {
        "KPS + xISOG": first,
        "xEVAL": [(both - none) / 2 for none, both in zip(first, total, strict=True)],
        "Total": total,
    }
    compared = [n for n in threads if n in (2, 4)]
    rows = [
        [
            name,
            *(figures(seconds) for seconds in here[name]),
            *(f"{ratio:.2f}" for ratio in _ratios(here[name])[1:]),
            figures(cycles[1] / GIGAHERTZ),
            *(f"{cycles[1] / cycles[n]:.2f}" for n in (2, 4)),
        ]
        for name, cycles in GIGACYCLES.items()
    ]
    which = (
        f"the {count} smallest degrees" if chosen == every else f"only {len(chosen)} of the {count} degrees"
    )
    table = Table(
        f"Seconds for {which} of {prime} on {field.backend}; the paper's, from its cycles, are for 333. "
        "The total has two images. KPS and xISOG are one pass here, and xEVAL is half of what two images "
        "add to it.",
        [
            "",
            *(f"{n} thread{'s' * (n > 1)}" for n in threads),
            *(f"Speed-up on {n}" for n in threads[1:]),
            "Paper, 1 core",
            "Paper's on 2",
            "Paper's on 4",
        ],
        rows,
    )
    cycles, ratios = GIGACYCLES["Total"], dict(zip(threads, _ratios(total), strict=True))
    why = "Threads share one formula, whose first and last products depend on each other."
    verdicts = [
        speed_ups(f"The total on {n} threads", [ratios[n]], [cycles[1] / cycles[n]], why) for n in compared
    ]
    return Result("Table 1: SQALE'd CSIDH-9216", [table], verdicts + _absent([2, 4]))
