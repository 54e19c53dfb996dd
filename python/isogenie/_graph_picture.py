"""Draws a small isogeny graph. It needs the extra isogenie[plot]."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyArrowPatch, Patch

from ._core import FieldElement

# Told apart with any colour vision.
_IN_FP = "#F5C77E"
_OUTSIDE_FP = "#BFE0F5"
_EDGE = "#555555"
_ARROW = "#D55E00"


def _distances(count: int, edges: Counter[tuple[int, int]]) -> Any:
    """Floyd and Warshall's lengths of shortest paths."""
    distances = numpy.full((count, count), float(count))
    distances[tuple(zip(*edges, strict=True))] = 1
    numpy.fill_diagonal(distances, 0)
    for k in range(count):
        distances = numpy.minimum(distances, distances[:, k, None] + distances[k])
    return distances


def _layout(distances: Any, gap: float) -> Any:
    """Complex numbers in the unit disc, whose distances follow the graph's and are about `gap` or more."""
    count = len(distances)
    places = numpy.exp(2j * numpy.pi * numpy.arange(count) / count) * numpy.linspace(1, 2, count)
    if count == 1:
        return places * 0
    apart = 1 - numpy.eye(count)
    weights = apart / numpy.maximum(distances, 1) ** 2

    def directions() -> tuple[Any, Any]:
        differences = places[:, None] - places
        lengths = numpy.maximum(abs(differences), 1e-9)
        return differences / lengths, lengths

    # Each vertex moves half way to the weighted mean of the places at which the others want it.
    for _ in range(300):
        wanted = places + directions()[0] * distances
        places = (places + (weights * wanted).sum(axis=1) / weights.sum(axis=1)) / 2
    # Then those that are too close push each other away.
    for _ in range(100):
        places -= places.mean()
        places /= abs(places).max()
        units, lengths = directions()
        places += (apart * units * numpy.maximum(gap - lengths, 0)).sum(axis=1) / 3
    return places


def _bends(places: Any, a: int, b: int, count: int, clearance: float) -> Any:
    """The bend of each edge from a to b. One that ran behind a third vertex would seem to end there."""
    fan = (numpy.arange(count) - (count - 1) / 2) * min(0.16, 0.8 / count)
    others = numpy.delete(places, [a, b])
    t = numpy.linspace(0, 1, 40)[:, None]

    def room(offset: float) -> float:
        # matplotlib's arc is the parabola that strays from the chord by half its bend, to the right.
        arcs = places[a] + (places[b] - places[a]) * (t - 2j * t * (1 - t) * (fan + offset))
        return float(abs(arcs[..., None] - others).min(initial=clearance))

    return fan + max(sorted(numpy.arange(-14, 15) / 20, key=abs), key=room)


def draw(neighbors: Mapping[FieldElement, Sequence[FieldElement]], title: str) -> Figure:
    """A line is an edge in each direction, and an arrow or a loop is one edge."""
    index = {j: k for k, j in enumerate(neighbors)}
    edges = Counter((index[j], index[end]) for j, ends in neighbors.items() for end in ends)
    radius = min(0.14, 0.42 / len(index) ** 0.5)
    places = _layout(_distances(len(index), edges), 3.6 * radius)
    inches = max(7.0, 1.3 * len(index) ** 0.5)
    figure = Figure(figsize=(inches, inches + 0.8), dpi=120, layout="constrained")
    axes = figure.add_subplot()
    reach = 1 + 3 * radius
    axes.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    axes.set_axis_off()
    points_per_radius = radius * 36 * inches / reach

    def xy(place: complex) -> tuple[float, float]:
        return place.real, place.imag

    for a, b in sorted({(min(pair), max(pair)) for pair in edges if pair[0] != pair[1]}):
        # The edges without a partner start from the vertex that has more.
        if edges[b, a] > edges[a, b]:
            a, b = b, a
        for k, bend in enumerate(_bends(places, a, b, edges[a, b], 1.3 * radius)):
            is_paired = k < edges[b, a]
            arc = FancyArrowPatch(
                xy(places[a]),
                xy(places[b]),
                arrowstyle="-" if is_paired else "-|>",
                connectionstyle=f"arc3,rad={bend}",
                color=_EDGE if is_paired else _ARROW,
                shrinkA=0,
                shrinkB=0 if is_paired else points_per_radius,
                mutation_scale=12,
                linewidth=0.8,
            )
            axes.add_artist(arc)
    for j, k in index.items():
        for loop in range(edges[k, k]):
            turn = numpy.angle(places[k]) + loop * min(1.0, 2 * numpy.pi / edges[k, k])
            centre = places[k] + 1.3 * radius * numpy.exp(1j * turn)
            axes.add_artist(Circle(xy(centre), 0.55 * radius, fill=False, color=_EDGE, linewidth=0.8))
        colour = _IN_FP if j == j.conjugate() else _OUTSIDE_FP
        axes.add_artist(Circle(xy(places[k]), radius, facecolor=colour, edgecolor=_EDGE, zorder=2))
        lines = str(j).replace(" + ", "\n+ ")
        size = min(12, 2.6 * points_per_radius / max(4, *map(len, lines.splitlines())))
        axes.text(*xy(places[k]), lines, ha="center", va="center", fontsize=size, parse_math=False)
    legend: list[Any] = [Patch(color=_IN_FP, label="j in Fp"), Patch(color=_OUTSIDE_FP, label="j outside Fp")]
    legend += axes.plot([], [], color=_EDGE, label="an edge each way, or a loop")
    if any(count != edges[b, a] for (a, b), count in edges.items()):
        legend += axes.plot([], [], ">-", color=_ARROW, label="an edge one way")
    figure.legend(handles=legend, loc="outside lower center", ncols=len(legend), frameon=False)
    figure.suptitle(f"The {title}", parse_math=False, fontsize=11)
    return figure
