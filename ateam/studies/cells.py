"""A cell: one recipe trained without one fold, and scored on it."""

import time
from dataclasses import dataclass
from math import isfinite

from numba.core import event

from ateam.errors import InputError
from ateam.metrics import score
from ateam.studies.data import Folded
from ateam.studies.recipe import Recipe
from ateam.studies.record import Measures


@dataclass(frozen=True, eq=False)
class Cell:
    data: Folded
    repeat: int
    fold: int
    recipe: Recipe
    metric: str


def run_cell(cell: Cell) -> Measures:
    table, split = cell.data.table, cell.data.split(cell.repeat, cell.fold)
    with event.install_listener("numba:compiler_lock", clock := _Clock()):
        fitted, test, facts = cell.recipe.apply(table.take(split.train), table.take(split.test))
        value = score(cell.metric, fitted, test)
    if not isfinite(value):
        raise InputError(f"The metric {cell.metric} is not defined on this fold.")
    return Measures(
        score=value,
        row_share=facts["rows"] / len(split.train),
        column_share=facts["columns"] / len(table.columns),
        cpu_seconds=round(clock.seconds(), 5),
        **facts,
    )


class _Clock(event.Listener):  # type: ignore[misc]
    """CPU time, less that for loading or compiling kernels, which only a first cell would pay."""

    def __init__(self) -> None:
        self._began, self._depth = time.process_time(), 0

    def seconds(self) -> float:
        return time.process_time() - self._began

    def on_start(self, _: event.Event) -> None:
        if not self._depth:
            self._paused = time.process_time()
        self._depth += 1

    def on_end(self, _: event.Event) -> None:
        self._depth -= 1
        if not self._depth:
            self._began += time.process_time() - self._paused
