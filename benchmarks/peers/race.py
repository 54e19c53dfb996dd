"""Times several programs on one job in turns, and checks that every answer is the same."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

T = TypeVar("T")

# Does the job once, and gives its seconds and its answer.
Runner: TypeAlias = Callable[[], tuple[float, object]]

# A turn is long enough to warm the caches and the vector units, and short beside another process's bursts.
TURN_SECONDS = 0.02
MIN_ROUNDS = 5


def timed(work: Callable[[], T], answer: Callable[[T], object], share: int = 1) -> Runner:
    """Times `work`, which does `share` jobs at once. `answer` reads its result off the clock."""

    def run() -> tuple[float, object]:
        start = time.perf_counter()
        result = work()
        return (time.perf_counter() - start) / share, answer(result)

    return run


@dataclass(frozen=True)
class Job:
    name: str
    ours: Callable[[str], Runner]
    """Sets the job up on a backend."""
    peers: Callable[[], dict[str, Runner]]
    """Sets it up for each peer."""
    randomised: bool = False
    """Whether the work varies from run to run. Then the median counts, and else the fastest run."""


@dataclass(frozen=True)
class Row:
    """The seconds of one peer and of each backend."""

    job: str
    peer: str
    theirs: float
    ours: dict[str, float]


def race(job: Job, backends: list[str], seconds: float) -> list[Row]:
    """Gives each runner a turn in every round, for at least `seconds` in all."""
    peers = job.peers()
    runners = peers | {backend: job.ours(backend) for backend in backends}
    # The first run compiles formulas and fills caches, so it does not count.
    answers = {name: run()[1] for name, run in runners.items()}
    times: dict[str, list[float]] = {name: [] for name in runners}
    rounds, end = 0, time.perf_counter() + seconds
    while rounds < MIN_ROUNDS or time.perf_counter() < end:
        for name, run in runners.items():
            turn_end = time.perf_counter() + TURN_SECONDS
            while True:
                took, answer = run()
                if others := [other for other in answers if answers[other] != answer]:
                    raise SystemExit(f"{job.name}: {name} disagrees with {', '.join(others)}")
                times[name].append(took)
                if time.perf_counter() > turn_end:
                    break
        rounds += 1
    result = {name: statistics.median(each) if job.randomised else min(each) for name, each in times.items()}
    return [Row(job.name, peer, result[peer], {name: result[name] for name in backends}) for peer in peers]
