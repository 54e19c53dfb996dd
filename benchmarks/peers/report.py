"""The results as a Markdown table and as a chart."""

import platform
import re
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from .race import Row

# Told apart with any colour vision.
COLOURS = "#0072B2", "#E69F00", "#009E73"


METHOD = """\
Odd degrees are on the prime of CSIDH-512, and the jobs on E[2^216] on that of SIKEp434. In brackets is
the peer's time divided by Isogenie's. The first call is in a fresh process, and counts all that follows
the import: the field or the scheme, the inputs, planning and compiling. Its bracket compares it with the
peer's later calls. A job counts its fastest run. If it is randomised, as CTIDH is, it counts the median
of the third of its runs around which a fixed probe ran fastest. highctidh has its baby and giant steps
tuned on this CPU in every row. It validates a key by proving that the curve is supersingular; Isogenie
tests that with one ladder, which an ordinary curve passes with a chance below 2^-253. Isogenies stay
projective beside highctidh, as its own do. Beside Sage and PARI the final inversion is on the clock."""


def processor() -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return re.sub(r"\((R|TM)\)", "", found[1]) if found else platform.machine()


def figures(value: float) -> str:
    """Three significant digits."""
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{figures(seconds * scale)} {unit}"


def table(rows: list[Row]) -> str:
    """Each backend's time and that of a first call, and the peer's time divided by each."""
    backends = list(rows[0].ours)
    lines = [
        ["Job", "Peer", "Its time", *(f"`{backend}`" for backend in backends), f"First call, `{backends[0]}`"]
    ]
    lines.append(["---", "---", *["---:"] * (len(lines[0]) - 2)])
    for row in rows:
        times = [*row.ours.values(), row.first]
        ours = [f"{duration(seconds)} ({figures(row.theirs / seconds)}×)" for seconds in times]
        lines.append([row.job, row.peer, duration(row.theirs), *ours])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def draw(rows: list[Row], backends: list[str], cpu: str, path: Path) -> None:
    """A group of bars for each job, and a line where the peer stands."""
    figure = Figure(figsize=(8, 1.3 + 0.2 * len(rows) * len(backends)), dpi=150, layout="constrained")
    axes, height = figure.add_subplot(), 0.8 / len(backends)
    for rank, backend in enumerate(backends):
        places = [k + (rank + 0.5) * height - 0.4 for k in range(len(rows))]
        ratios = [row.theirs / row.ours[backend] for row in rows]
        bars = axes.barh(places, ratios, height, color=COLOURS[rank], label=f"Isogenie on {backend}")
        behind = {"facecolor": "white", "edgecolor": "none", "pad": 0}
        axes.bar_label(bars, fmt="%.2f", padding=3, fontsize=8, bbox=behind, zorder=3)
    axes.axvline(1, color="black", linewidth=1, label="The peer")
    axes.set_yticks(range(len(rows)), [f"{row.job}\n{row.peer}: {duration(row.theirs)}" for row in rows])
    axes.tick_params(axis="y", length=0, labelsize=8.5)
    axes.set(ylim=(len(rows) - 0.4, -0.6), xlabel="Speed-up: the peer's time divided by Isogenie's")
    axes.margins(x=0.08)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right", frameon=False)
    figure.suptitle(f"Isogenie beside code written for one prime\nOne core of {cpu}", fontsize=11)
    with matplotlib.rc_context({"svg.hashsalt": "isogenie"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
