"""Draws a plot. It needs the extra isogenie[plot]."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from .report import Bars, Lines, Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which suit colour-blind readers.
_COLOURS = ["#777777", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"]
_STYLES: dict[str, dict[str, Any]] = {
    "measured": {"marker": "o", "markersize": 3, "linewidth": 1.4},
    "dots": {"marker": "o", "markersize": 3, "linestyle": "none"},
    "predicted": {"linestyle": "--", "linewidth": 1.4},
    "model": {"linestyle": ":", "linewidth": 1.4},
    "published": {"marker": "*", "markersize": 10, "linestyle": "none"},
}


def draw(plot: Plot, title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.2), dpi=100, layout="constrained")
    figure.suptitle(title)
    for axes, panel in zip(figure.subplots(1, len(plot.panels), squeeze=False)[0], plot.panels, strict=True):
        if isinstance(panel, Lines):
            _lines(axes, panel)
        else:
            _bars(axes, panel)
        axes.set(ylabel=panel.y_label, axisbelow=True)
        axes.grid(axis="y", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    legend = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    columns = len(legend) if len("".join(legend)) <= 70 else min(3, len(legend) // 2)
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=columns, frameon=False)
    figure.savefig(path)


def _lines(axes: "Axes", panel: Lines) -> None:
    for line in panel.lines:
        axes.plot(line.x, line.y, label=line.label, color=_COLOURS[line.colour], **_STYLES[line.style])
    for label, low, high, colour in panel.bands:
        axes.axhspan(low, high, label=label, color=_COLOURS[colour], alpha=0.15, linewidth=0)
    if panel.log_base:
        axes.set_xscale("log", base=panel.log_base)
        axes.xaxis.set_major_formatter("{x:.0f}")
    axes.set_xlabel(panel.x_label)
    if panel.from_zero:
        axes.set_ylim(bottom=0)


def _bars(axes: "Axes", panel: Bars) -> None:
    width, places = 0.4 / len(panel.series), range(len(panel.groups))
    for index, (name, pair) in enumerate(panel.series.items()):
        for here, (source, heights) in enumerate(zip(("paper", "here"), pair, strict=True)):
            centres = [place - 0.4 + (2 * index + here + 0.5) * width for place in places]
            label, colour = f"{name} {source}".strip(), _COLOURS[index + 1]
            bars = axes.bar(centres, heights, width, label=label, color=colour, alpha=1 if here else 0.35)
            axes.bar_label(bars, fmt="%.2f", fontsize=7)
    axes.axhline(1, color="black", linewidth=0.6, zorder=0.6)
    axes.set_xticks(places, panel.groups, fontsize=9)
