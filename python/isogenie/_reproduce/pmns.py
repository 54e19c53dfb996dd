"""Tables 2 to 5 of "An Alternative Approach for SIDH Arithmetic"."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .. import GF, FieldElement
from .._core import _field_job, _pmns_field, _sike_jobs, default_backend
from .report import Bars, Plot, Result, Table, figures, speed_ups
from .timing import Effort, Job, giving, race, require, scalar_backend

FIELD_ROWS = [
    "Fp addition",
    "Fp multiplication",
    "its product",
    "its reduction",
    "Fp² addition",
    "Fp² multiplication",
    "Fp² square",
]
SIKE_ROWS = [
    "Alice's key generation",
    "Bob's key generation",
    "Alice's shared key",
    "Bob's shared key",
    "SIKE key generation",
    "Encapsulation",
    "Decapsulation",
]
# A field job runs a program of so many dependent operations so many times, on each of two values.
STEPS, RUNS = 100, 20


class Column(NamedTuple):
    name: str
    prime: str
    coefficients: int | None = None
    """Of the PMNS basis; None is Montgomery form."""
    field_cycles: Sequence[int] = ()
    sike_cycles: Sequence[int] = ()
    backend: str | None = None

    def field(self) -> GF:
        if self.coefficients:
            return _pmns_field(self.prime, self.coefficients)
        return GF(self.prime, 2, backend=self.backend or scalar_backend())


# The first column of each is the baseline.
P503 = [
    Column(
        "Montgomery",
        "SIKEp503",
        None,
        [19, 143, 72, 55, 35, 358, 308],
        [5322813, 5927772, 4361263, 5036883, 5946153, 9726092, 10359163],
    ),
    Column(
        "10x1",
        "SIKEp503",
        10,
        [22, 131, 113, 23, 41, 446, 318],
        [6584635, 7254013, 5324520, 6182503, 7297933, 11925016, 12688804],
    ),
    Column(
        "3x3",
        "SIKEp503",
        3,
        [19, 139, 108, 33, 35, 423, 300],
        [6188158, 6781400, 4988913, 5695130, 6784183, 11174206, 11877351],
    ),
    Column("2x4", "SIKEp503", 2),
]
P736 = [
    Column(
        "SIKEp751 Montgomery",
        "SIKEp751",
        None,
        [29, 274, 140, 106, 54, 693, 559],
        [15836023, 17945236, 13040542, 15368807, 17975299, 28849145, 31317267],
    ),
    Column(
        "p736 4x3",
        "p736",
        4,
        [22, 198, 162, 39, 40, 631, 435],
        [13625479, 15609183, 11140436, 13326150, 15609821, 24735564, 26879415],
    ),
    Column("p736 Montgomery", "p736"),
]

# What one run of each program makes of x, in closed form.
_RUN: dict[str, Callable[[FieldElement, FieldElement], FieldElement]] = {
    "add": lambda x, y: x + STEPS * y,
    "multiply": lambda x, y: x * y**STEPS,
    "square": lambda x, y: x ** (2**STEPS),
    "reduce each": lambda x, y: x + (STEPS + 1) * x * y + STEPS * (STEPS + 3) // 2 * y * y,
    "reduce last": lambda x, y: x + STEPS * y + x * y + STEPS * y * y,
}


def _field_jobs(column: Column) -> list[Job]:
    field = column.field()
    inputs = [field((k, k + 1)).inverse() for k in (3, 5, 7)]
    in_base = [x.norm() for x in inputs]

    def job(operation: str, inputs: list[FieldElement]) -> Job:
        portable = GF(column.prime, inputs[0].parent().degree(), backend="portable")
        *expected, y = (portable(x.coefficients()) for x in inputs)
        for _ in range(RUNS):
            expected = [_RUN[operation](x, y) for x in expected]
        return Job(
            f"{operation!r} in {column.name}",
            _field_job(operation, inputs, STEPS, RUNS),
            lambda pair: [x.coefficients() for x in pair] == [x.coefficients() for x in expected],
        )

    jobs = [job(operation, in_base) for operation in ("add", "multiply", "reduce each", "reduce last")]
    return jobs + [job(operation, inputs) for operation in ("add", "multiply", "square")]


def _sike(columns: Sequence[Column], effort: Effort) -> list[list[float]]:
    """Microseconds. The parties must agree, and so must all the arithmetics of one prime."""
    jobs: list[Job] = []
    answers: dict[str, list[bytes]] = {}
    for column in columns:
        runs, name = _sike_jobs(column.field()), f"SIKE in {column.name}"
        expected = answers.setdefault(column.prime, [run() for run in runs])
        require(expected[2] == expected[3] and expected[5] == expected[6], name)
        jobs += [giving(name, run, answer) for run, answer in zip(runs, expected, strict=True)]
    return _by_column([1e6 * seconds for seconds in race(jobs, effort.scaled(2))])


def _field(columns: Sequence[Column], effort: Effort) -> list[list[float]]:
    """Nanoseconds."""
    seconds = race([job for column in columns for job in _field_jobs(column)], effort)
    return [
        [add, multiply, multiply - (each - last), each - last, *extension]
        for add, multiply, each, last, *extension in _by_column(
            [1e9 * s / (2 * STEPS * RUNS) for s in seconds]
        )
    ]


def _by_column(times: list[float]) -> list[list[float]]:
    return [times[start : start + 7] for start in range(0, len(times), 7)]


def _compare(
    caption: str,
    rows: Sequence[str],
    columns: Sequence[Column],
    here: Sequence[Sequence[float]],
    paper: Sequence[Sequence[float]],
) -> tuple[Table, dict[str, tuple[list[float], list[float]]]]:
    """The table, and for each column that the paper has, its speed-ups there and here."""

    def ratios(costs: Sequence[Sequence[float]], k: int) -> list[float]:
        return [base / cost for base, cost in zip(costs[0], costs[k], strict=True)]

    header, cells = [""], [rows]
    for k, column in enumerate(columns):
        for name, costs, text in (column.name, here, figures), ("Paper", paper, "{:.0f}".format):
            if costs[k]:
                header.append(name)
                pairs = zip(costs[k], ratios(costs, k), strict=True)
                cells.append([text(cost) + f" ({ratio:.2f})" * (k > 0) for cost, ratio in pairs])
    shared = {c.name: (ratios(paper, k), ratios(here, k)) for k, c in enumerate(columns) if k and paper[k]}
    return Table(caption, header, list(zip(*cells, strict=True))), shared


def _field_table(number: int, subject: str, columns: Sequence[Column], effort: Effort) -> Result:
    caption = (
        "Nanoseconds here and cycles in the paper, with the speed-up over Montgomery form in brackets. "
        "The reduction is timed as the difference of two programs, and the product is the rest."
    )
    paper = [column.field_cycles for column in columns]
    table, ratios = _compare(caption, FIELD_ROWS, columns, _field(columns, effort), paper)
    judged = {"Fp reduction": 3, "Fp multiplication": 1, "Fp² multiplication": 5}
    verdicts = [
        speed_ups(f"{name}, {row}", [ours[k]], [theirs[k]])
        for name, (theirs, ours) in ratios.items()
        for row, k in judged.items()
    ]
    groups = [row.replace(" ", "\n") for row in FIELD_ROWS]
    plot = Plot(f"pmns-{number}", [Bars(f"speed-up over {columns[0].name}", groups, ratios)])
    return Result(f"Table {number}: field operations, {subject}", [table], verdicts, plot)


def _sike_table(number: int, subject: str, columns: Sequence[Column], effort: Effort) -> Result:
    if default_backend() != scalar_backend():
        columns = [*columns, Column(f"{subject} {default_backend()}", subject, backend=default_backend())]
    caption = "Microseconds here, without the validation of public keys, and kilocycles in the paper."
    paper = [[cycles / 1e3 for cycles in column.sike_cycles] for column in columns]
    table, ratios = _compare(caption, SIKE_ROWS, columns, _sike(columns, effort), paper)
    verdicts = [speed_ups(name, ours, theirs) for name, (theirs, ours) in ratios.items()]
    return Result(f"Table {number}: SIDH and SIKE, {subject}", [table], verdicts)


def field_503(effort: Effort) -> Result:
    return _field_table(2, "SIKEp503", P503, effort)


def sike_503(effort: Effort) -> Result:
    return _sike_table(3, "SIKEp503", P503, effort)


def field_736(effort: Effort) -> Result:
    return _field_table(4, "p736", P736, effort)


def sike_736(effort: Effort) -> Result:
    return _sike_table(5, "p736", P736, effort)
