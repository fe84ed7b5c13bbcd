"""The ticks that the kernels are expected to take."""

from ateam.evaluators.nearest.state import measuring_work
from ateam.evaluators.objective import Objective

_measuring_work = measuring_work.py_func  # type: ignore[attr-defined]


def pass_work(n_rows: int, n_kept: int, n_columns: int) -> int:
    """Ticks to price one row, which touches about 4 / n_kept of the table."""
    return int(_measuring_work(n_rows, n_columns)) + 28 * n_rows // (n_kept + 4) + 2 * n_kept


def flip_work(objective: Objective, n_kept: int, n_columns: int, n_flips: int) -> int:
    table = objective.table
    each_line = len(table) * (n_kept + 2 * table.n_classes + 12) // 12
    return 30_000 + n_kept * int(_measuring_work(len(table), n_columns)) + (n_flips + 1) * each_line
