"""What a long command shows on standard error while it works: a bar, logs and remarks."""

import logging
import sys
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout

from ateam.cli.terminal import inert, tell
from ateam.logs import LOGGER

WORTH_A_REMARK = 20
"""Without a terminal, the expected time is told only if it is this many seconds or more."""


class Meter:
    """Call it with what is being done, and how far the whole has come, from 0 to 1."""

    def __init__(self, remark: Callable[[str], None]) -> None:
        self.remark = remark
        """Shows a line, without disturbing the bar."""
        self.draw: Callable[[str, float, str], None] | None = None
        self._began, self._expected = time.monotonic(), 0.0
        self._share = 0.0

    def expect(self, seconds: float) -> None:
        """Give a rough figure for the whole, to show until the pace has been measured."""
        self._began, self._expected = time.monotonic(), seconds
        if self.draw:
            self("starting", 0)
        elif seconds >= WORTH_A_REMARK:
            self.remark(f"This should take roughly {duration(seconds)}.")

    def __call__(self, doing: str, share: float) -> None:
        self._share = max(share, self._share)
        if self.draw:
            left = seconds_left(self._expected, time.monotonic() - self._began, self._share)
            self.draw(doing, self._share, f"about {duration(left)} left" if left else "")


def seconds_left(expected: float, spent: float, share: float) -> float:
    """The rough figure gives way to the measured pace over the first third of the work."""
    if not share:
        return expected
    trust = min(3 * share, 1) if expected else 1
    return (1 - share) * (trust * spent / share + (1 - trust) * expected)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


@contextmanager
def showing_progress(options: Namespace, bar: bool = True) -> Iterator[Meter]:
    """Honours `flags.add_verbosity`. What users' own code prints goes to standard error."""
    from ateam.cli.compiling import announcing_compilation

    quiet = getattr(options, "quiet", False)
    meter = Meter((lambda _: None) if quiet else tell)
    with ExitStack() as stack:
        if bar and sys.stderr.isatty() and not quiet:
            meter.draw = stack.enter_context(_bar())
        stack.enter_context(redirect_stdout(sys.stderr))
        stack.enter_context(announcing_compilation(meter.remark))
        if getattr(options, "verbose", False):
            stack.enter_context(_logging())
        yield meter


@contextmanager
def _bar() -> Iterator[Callable[[str, float, str], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    with Progress(
        TextColumn("{task.description:<22}", markup=False),
        BarColumn(24),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[left]}"),
        console=Console(stderr=True, markup=False, emoji=False, highlight=False),
        transient=True,
        refresh_per_second=4,
    ) as bar:
        task = bar.add_task("reading", total=1, left="")
        yield lambda doing, share, left: bar.update(
            task, description=inert(doing), completed=share, left=left
        )


class _Lines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(f"{record.relativeCreated / 1000:7.2f}s {record.getMessage()}")


@contextmanager
def _logging() -> Iterator[None]:
    handler, level = _Lines(), LOGGER.level
    LOGGER.addHandler(handler)
    LOGGER.setLevel(logging.INFO)
    try:
        yield
    finally:
        LOGGER.removeHandler(handler)
        LOGGER.setLevel(level)
