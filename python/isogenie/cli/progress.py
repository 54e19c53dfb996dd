"""A progress bar for work that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

DELAY_SECONDS = 0.3


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None] | None]:
    """A function that takes the fraction done, or None unless standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    # To keep printed lines above the bar, rich diverts them to its console; not those for a file or a pipe.
    console, divert = Console(stderr=True, soft_wrap=True), sys.stdout.isatty()
    bar = Progress(*columns, TimeElapsedColumn(), console=console, transient=True, redirect_stdout=divert)
    task, start = bar.add_task(label, total=1), time.monotonic()
    with ExitStack() as stack:

        def update(fraction: float) -> None:
            bar.update(task, completed=fraction)
            if not bar.live.is_started and time.monotonic() - start > DELAY_SECONDS:
                stack.enter_context(bar)

        yield update
