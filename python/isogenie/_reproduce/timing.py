"""Times work, and checks each of its answers."""

from collections.abc import Callable, Iterator, Sequence
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from .. import IsogenieError, backends

T = TypeVar("T")


class Effort(NamedTuple):
    """How much to measure."""

    seconds: float
    """For one comparison, which also takes at least `rounds` rounds."""
    rounds: int
    stride: int
    """A sweep takes one degree in so many."""
    search: int
    """The effort of the search for addition chains."""
    report: Callable[[float], None] | None = None
    """Takes the fraction of an experiment that is done."""

    def sweep(self, items: Sequence[T]) -> Iterator[T]:
        """The items, with a report after each."""
        for done, item in enumerate(items, 1):
            yield item
            if self.report:
                self.report(done / len(items))

    def scaled(self, factor: float) -> "Effort":
        return self._replace(seconds=factor * self.seconds)


# The first round compiles the formulas, so it takes two to time anything.
FULL, QUICK = Effort(3, 2, 1, 3), Effort(1, 2, 4, 1)


class Job(NamedTuple):
    name: str
    run: Callable[[], Any]
    is_right: Callable[[Any], bool]


def giving(name: str, run: Callable[[], T], expected: T) -> Job:
    return Job(name, run, lambda answer: answer == expected)


def require(condition: bool, name: str) -> None:
    if not condition:
        raise IsogenieError(f"{name} gave a wrong answer; this is a bug in Isogenie")


def race(jobs: Sequence[Job], effort: Effort) -> list[float]:
    """The least seconds of each job. They take turns, so that a slow spell of the machine meets them all."""
    best, rounds, deadline = [float("inf")] * len(jobs), 0, perf_counter() + effort.seconds
    while rounds < effort.rounds or perf_counter() < deadline:
        for index, job in enumerate(jobs):
            start = perf_counter()
            answer = job.run()
            best[index] = min(best[index], perf_counter() - start)
            require(job.is_right(answer), job.name)
        rounds += 1
    return best


def sample(items: Sequence[T], stride: int) -> list[T]:
    """One item in `stride`, ending with the last.

    >>> sample(range(10), 4)
    [1, 5, 9]
    """
    return list(items[::-stride])[::-1]


def scalar_backend() -> str:
    """The fastest backend without vector lanes, which none of the papers use."""
    return "adx" if "adx" in backends() else "portable"
