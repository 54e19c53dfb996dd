"""Jobs on any executor, with their results in order even if workers are lost."""

import os
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import islice
from typing import Any, SupportsIndex, TypeVar

from ._core import _Cancellation, word
from .errors import InputError, InputTypeError, IsogenieError

T = TypeVar("T")

# An executor gets this many jobs at a time, and each this often.
_JOBS_AHEAD = 512
_ATTEMPTS = 4
# The seconds that jobs on threads get to end once cancelled. Only code outside Isogenie takes longer.
_GRACE = 0.25


class _JobError(Exception):
    """Carries what the caller's function raised, which another attempt would raise again."""


def check_executor(executor: Executor) -> None:
    if not hasattr(executor, "submit"):
        raise InputTypeError(f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}")


def in_order(
    executor: Executor, job: Callable[..., T], arguments: Iterable[tuple[Any, ...]]
) -> Generator[T, None, None]:
    """job(*each, attempt) for each of the arguments. A job that fails or is cancelled is submitted again, and
    the attempt's number stops a scheduler that memoises jobs from replaying the failure.

    When the generator is closed, the jobs that wait are cancelled, and on threads those that run are too."""
    cancellation = _Cancellation()
    on_threads = isinstance(executor, ThreadPoolExecutor)

    def submit(*call: Any) -> Future[T]:
        return executor.submit(cancellation.call, job, *call) if on_threads else executor.submit(job, *call)

    def first_result() -> T:
        each = waiting[0][0]
        for attempt in range(2, _ATTEMPTS + 1):
            try:
                return waiting[0][1].result()
            except (IsogenieError, _JobError):
                raise
            except Exception:
                waiting[0] = each, submit(*each, attempt)
        return waiting[0][1].result()

    waiting: deque[tuple[tuple[Any, ...], Future[T]]] = deque()
    rest = iter(arguments)
    try:
        while True:
            for each in islice(rest, _JOBS_AHEAD - len(waiting)):
                waiting.append((each, submit(*each, 1)))
            if not waiting:
                return
            yield first_result()
            waiting.popleft()
    finally:
        for _, future in reversed(waiting):
            future.cancel()
        if on_threads:
            cancellation.cancel()
            wait([future for _, future in waiting if not future.cancelled()], _GRACE)


def _chunk(function: Callable[..., T], calls: list[tuple[Any, ...]], name: str, attempt: int) -> list[T]:
    """The name keeps a scheduler from merging jobs that have equal arguments."""
    try:
        return [function(*call) for call in calls]
    except Exception as error:
        raise _JobError(error) from error


def map(
    function: Callable[..., T],
    *iterables: Iterable[Any],
    executor: Executor | None = None,
    chunksize: SupportsIndex = 1,
) -> list[T]:
    """The list of function(a, b, ...) for a, b, ... from iterables of one length.

    The calls run on the executor, `chunksize` to a job, or by default on a thread for each core. A job whose
    worker is lost runs again, up to four times in all. The first exception of the function is raised here,
    and cancels the jobs that wait. On threads it also stops Isogenie's work in running ones, as Ctrl-C does.

    >>> curves = [MontgomeryCurve(GF(83), A) for A in (0, 1, 6)]
    >>> isogenie.map(MontgomeryCurve.is_supersingular, curves)
    [True, False, True]
    """
    if not callable(function) or not iterables or not all(isinstance(each, Iterable) for each in iterables):
        raise InputTypeError("map takes a function and one or more iterables")
    if (size := word("chunksize", chunksize)) == 0:
        raise InputError("chunksize must be positive")
    if executor is None:
        threads = ThreadPoolExecutor(os.cpu_count())
        interrupted = False
        try:
            return map(function, *iterables, executor=threads, chunksize=size)
        except KeyboardInterrupt:
            interrupted = True
            raise
        finally:
            # Ctrl-C does not wait for a job that is in Python code of its own.
            threads.shutdown(wait=not interrupted)
    check_executor(executor)
    columns = [list(each) for each in iterables]
    if len({len(column) for column in columns}) > 1:
        raise InputError(f"the iterables have different lengths: {[len(column) for column in columns]}")
    calls = list(zip(*columns, strict=True))
    jobs = ((function, calls[k : k + size], uuid.uuid4().hex) for k in range(0, len(calls), size))
    try:
        with closing(in_order(executor, _chunk, jobs)) as chunks:
            return [result for chunk in chunks for result in chunk]
    except _JobError as failure:
        error: Exception = failure.args[0]
        # Another process sends its traceback as the failure's cause.
        remote = failure.__cause__ is not error
        cause = failure.__cause__ if remote else error.__cause__
    raise error from cause
