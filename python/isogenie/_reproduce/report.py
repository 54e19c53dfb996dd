"""What an experiment finds, as data."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

# A speed-up reproduces the paper's if it is off by at most this share of the paper's gain or loss,
TOLERANCE = 0.25
# or by at most this much, which is the noise of a timing.
NOISE = 0.03


class Table(NamedTuple):
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


class Line(NamedTuple):
    label: str
    x: Sequence[float]
    y: Sequence[float]
    colour: int
    style: Literal["measured", "dots", "predicted", "model", "published"] = "measured"


class Lines(NamedTuple):
    x_label: str
    y_label: str
    lines: Sequence[Line]
    log_base: int | None = None
    from_zero: bool = True
    bands: Sequence[tuple[str, float, float, int]] = ()
    """Published ranges: the label, both ends and the colour."""


class Bars(NamedTuple):
    """Groups of speed-ups. Each series has the paper's, then those measured here."""

    y_label: str
    groups: Sequence[str]
    series: Mapping[str, tuple[Sequence[float], Sequence[float]]]


class Plot(NamedTuple):
    name: str
    panels: Sequence[Lines | Bars]


class Verdict(NamedTuple):
    outcome: Literal["Reproduced", "Differs", "Not measured"]
    text: str


class Result(NamedTuple):
    title: str
    tables: Sequence[Table]
    verdicts: Sequence[Verdict]
    plot: Plot | None = None


def verdict(holds: bool, text: str, otherwise: str = "") -> Verdict:
    """`otherwise` is said only if the paper's result does not hold."""
    return Verdict("Reproduced", text) if holds else Verdict("Differs", f"{text} {otherwise}".strip())


def departure(here: float, paper: float) -> str | None:
    """How a speed-up differs from the paper's, unless it reproduces it.

    >>> departure(1.20, 1.17), departure(0.99, 1.01), departure(1.4, 1.17), departure(0.93, 1.03)
    (None, None, 'a larger gain', 'a loss, not a gain')
    """
    if abs(here - paper) <= max(NOISE, TOLERANCE * abs(paper - 1)):
        return None
    ours, theirs = ("gain" if ratio >= 1 else "loss" for ratio in (here, paper))
    if ours != theirs:
        return f"a {ours}, not a {theirs}"
    return f"a {'larger' if abs(here - 1) > abs(paper - 1) else 'smaller'} {ours}"


def span(values: Iterable[float], form: str = ".2f") -> str:
    """
    >>> span([1.5, 1.25]), span([0.251, 0.252], ".0%")
    ('1.25 to 1.50', '25%')
    """
    ordered = sorted(values)
    low, high = format(ordered[0], form), format(ordered[-1], form)
    return low if low == high else f"{low} to {high}"


def speed_ups(subject: str, here: Sequence[float], paper: Sequence[float], otherwise: str = "") -> Verdict:
    """The verdict on a list of speed-ups, all of which must agree."""
    found = Counter(departure(*pair) for pair in zip(here, paper, strict=True))
    how = "; ".join(
        kind + f" in {count} of {len(here)}" * (count < len(here)) for kind, count in found.items() if kind
    )
    text = f"{subject}: a speed-up of {span(here)} here and {span(paper)} in the paper"
    return verdict(not how, f"{text}; that is {how}." if how else f"{text}.", otherwise)


def figures(value: float) -> str:
    """Three significant digits, or all those of the integer part.

    >>> figures(1234.5), figures(12.345), figures(0.5)
    ('1234', '12.3', '0.500')
    """
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"
