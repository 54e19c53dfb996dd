"""An isogeny graph as lists and as other libraries' objects."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from ._core import FieldElement, IsogenyGraph
from .errors import LimitError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

T = TypeVar("T")

MAX_DRAWN_PRIME = 1200
MAX_DRAWN_EDGES = 1000


def rows(graph: IsogenyGraph, labels: Sequence[T]) -> Iterator[tuple[T, list[T]]]:
    """The label of each vertex, with those of the ends of its edges."""
    ends = memoryview(graph._ends()).cast("I")
    width = graph.degree() + 1
    for k, label in enumerate(labels):
        yield label, [labels[end] for end in ends[k * width : (k + 1) * width]]


def edges(graph: IsogenyGraph) -> list[tuple[FieldElement, FieldElement]]:
    return [(j, end) for j, ends in rows(graph, graph.vertices()) for end in ends]


def to_networkx(graph: IsogenyGraph) -> Any:
    from networkx import MultiDiGraph

    result = MultiDiGraph(p=graph.base_field().characteristic(), l=graph.degree())
    result.add_nodes_from(graph)
    result.add_edges_from(edges(graph))
    return result


def check_drawable(p: int, degree: int) -> None:
    """Refuses a graph whose picture could not be read. It has about p/12 vertices."""
    if p > MAX_DRAWN_PRIME or max(p // 12, 1) * (degree + 1) > MAX_DRAWN_EDGES:
        raise LimitError(
            f"a picture takes a prime p below {MAX_DRAWN_PRIME} and about {MAX_DRAWN_EDGES} edges, "
            "of which there are p*(l + 1)/12"
        )


def plot(graph: IsogenyGraph) -> "Figure":
    check_drawable(graph.base_field().characteristic(), graph.degree())
    from ._graph_picture import draw

    return draw(dict(rows(graph, graph.vertices())), repr(graph))
