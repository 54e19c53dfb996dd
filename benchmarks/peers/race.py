"""Times several programs on one job in turns, and checks that every answer is the same."""

import pickle
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")

# Does the job once, and gives its seconds and its answer.
Runner: TypeAlias = Callable[[], tuple[float, object]]

# A turn is long enough to warm the caches and the vector units, and short beside another process's bursts.
TURN_SECONDS = 0.02


class Effort(NamedTuple):
    """The least that is spent on each job."""

    seconds: float
    rounds: int
    fresh_processes: int


FULL = Effort(seconds=4, rounds=15, fresh_processes=9)
SHORT = Effort(seconds=1, rounds=5, fresh_processes=3)


class Sample(NamedTuple):
    seconds: float
    disturbance: float
    """The slower of the probes before and after the run's turn."""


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
    """Sets the job up on a backend. It must pickle."""
    peers: Callable[[], dict[str, Runner]]
    """Sets it up for each peer."""
    randomised: bool = False
    """Whether the work varies from run to run."""
    share: int = 1
    """How many jobs Isogenie does in one run."""


@dataclass(frozen=True)
class Row:
    """The seconds of one peer and of each backend."""

    job: str
    peer: str
    theirs: float
    ours: dict[str, float]
    first: float
    """Of the first call in a fresh process, on the first backend."""


def probe() -> float:
    """Times about a millisecond of fixed multiplications, which other users of the CPU slow like any job."""
    start = time.perf_counter()
    pow(3, 2**600 - 1, 2**607 - 1)
    return time.perf_counter() - start


def estimate(samples: list[Sample], randomised: bool) -> float:
    """The time on an undisturbed machine.

    Noise only adds time, so fixed work counts its fastest run. For randomised work that would be its
    luckiest, and the median of all runs would hold the noise. So it counts the median of the third that
    the probes show to be the least disturbed, a choice that does not depend on the runs' own luck.
    """
    if not randomised:
        return min(sample.seconds for sample in samples)
    quietest = sorted(samples, key=lambda sample: sample.disturbance)[: max(3, len(samples) // 3)]
    return statistics.median(sample.seconds for sample in quietest)


def in_fresh_process(job: Job, backend: str) -> tuple[float, object]:
    command = [sys.executable, "-m", f"{__package__}.first_call"]
    request = pickle.dumps((partial(job.ours, backend), job.share))
    return pickle.loads(subprocess.check_output(command, input=request))


def race(job: Job, backends: list[str], effort: Effort) -> list[Row]:
    """Gives each runner a turn in every round. The first rounds also start a fresh process each."""
    peers = job.peers()
    runners = peers | {backend: job.ours(backend) for backend in backends}
    # A runner's first run compiles formulas and fills caches, so it counts only in a process of its own.
    answers = {name: run()[1] for name, run in runners.items()}

    def turn(name: str, run: Runner) -> list[Sample]:
        before = probe()
        times = []
        end = time.perf_counter() + TURN_SECONDS
        while not times or time.perf_counter() < end:
            seconds, answer = run()
            if others := [other for other in answers if answers[other] != answer]:
                raise SystemExit(f"{job.name}: {name} disagrees with {', '.join(others)}")
            times.append(seconds)
        disturbance = max(before, probe())
        return [Sample(seconds, disturbance) for seconds in times]

    samples: dict[str, list[Sample]] = {name: [] for name in runners}
    first: list[Sample] = []
    rounds = 0
    end = time.perf_counter() + effort.seconds
    while rounds < effort.rounds or time.perf_counter() < end:
        for name, run in runners.items():
            samples[name] += turn(name, run)
        if rounds < effort.fresh_processes:
            first += turn("the first call", partial(in_fresh_process, job, backends[0]))
        rounds += 1
    result = {name: estimate(each, job.randomised) for name, each in samples.items()}
    ours = {name: result[name] for name in backends}
    return [Row(job.name, peer, result[peer], ours, estimate(first, job.randomised)) for peer in peers]
