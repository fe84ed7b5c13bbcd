"""Methods that let the tests see, spoil or stall what a cell does."""

import time
from pathlib import Path
from typing import ClassVar

import numpy as np

from ateam.baselines import RowMethod


class Spy(RowMethod):
    """Keeps every row, and notes the tables that it was shown."""

    seen: ClassVar[list] = []
    tag: int = 0

    def select_rows(self, table, rng):
        self.seen.append(table)
        return np.arange(len(table))


class FailsWhile(RowMethod):
    """Raises for as long as a file exists."""

    file: str

    def select_rows(self, table, rng):
        if Path(self.file).exists():
            raise RuntimeError("out of luck")
        return np.arange(len(table))


class StallsWhile(RowMethod):
    """While a file exists, says so in it and waits."""

    file: str

    def select_rows(self, table, rng):
        if Path(self.file).exists():
            Path(self.file).write_text("stalled")
            time.sleep(600)
        return np.arange(0, len(table), 2)


class Interrupts(RowMethod):
    def select_rows(self, table, rng):
        raise SystemError from KeyboardInterrupt()  # how Ctrl-C leaves a kernel
