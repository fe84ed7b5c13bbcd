"""What a search lowers, and the limits that it keeps."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ateam.arrays import Bools, Floats, Ints
from ateam.evaluators.relevance import rank_columns
from ateam.memory.selection import Selection
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import ranks_within

ONE = 2**40
"""A cost of 1 in fixed point. Losses and prices are whole multiples of 1 / ONE."""
HARD = 1e12
"""The sharpness at which the margin loss is the plain error count."""

Prepared = TypeVar("Prepared")


@dataclass(frozen=True, eq=False)
class Objective:
    """Cost is a weighted loss over the table's rows, from 0 to 1, plus prices for size."""

    table: EncodedTable
    """Every row is scored, and is a candidate unless it is barred."""
    weights: Floats
    """Each row's share of the loss; they need not sum to one."""
    max_rows: int
    max_columns: int
    min_per_class: int = 1
    row_price: float = 0.0
    column_price: float = 0.0
    """The nth kept column costs this divided by n, so each doubling has to buy as much."""
    column_fee: float = 0.0
    """What every kept column costs on top of that."""
    sharpness: float = 8.0
    """How closely the loss follows the error count, which it equals at HARD."""
    tie_odds: float = 1.0
    """The odds of an error for a row as near to another class as to its own."""
    metric: str = "accuracy"
    required_columns: Ints = field(default_factory=lambda: np.empty(0, int))
    fixed_rows: Ints | None = None
    """If given, these are the rows, and only columns are searched."""
    barred: Bools | None = None
    clustering: Ints | None = None
    """Each row's cluster, numbered from 0, within one class. Default: its class."""
    one_per_cluster: bool = False

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def but(self, **changes: Any) -> Self:
        """The same objective with some fields changed."""
        return replace(self, **changes)

    def prepared(self, key: Hashable, build: Callable[[], Prepared]) -> Prepared:
        """What `build` makes, made once in each process for this objective."""
        made: dict[Hashable, Prepared] = vars(self).setdefault("_prepared", {})
        if key not in made:
            made.setdefault(key, build())
        return made[key]

    @property
    def searches(self) -> set[str]:
        """Which of "rows" and "columns" can change."""
        free_columns = len(self.required_columns) < self.max_columns and self.table.n_columns > 1
        movable = {"rows": self.fixed_rows is None, "columns": free_columns}
        return {kind for kind, free in movable.items() if free}

    @property
    def room(self) -> float:
        """Below 1, each kept row has too few scoring rows to say where it should lie."""
        return len(self.table) / (16 * self.max_rows)

    @cached_property
    def clusters(self) -> Ints:
        return np.array(self.table.labels if self.clustering is None else self.clustering, np.int32)

    @cached_property
    def candidates(self) -> Ints:
        """The rows that may be kept."""
        return np.arange(len(self.table)) if self.barred is None else np.flatnonzero(~self.barred)

    @cached_property
    def ranked_columns(self) -> Ints:
        """All columns, those that say most about the class on their own first."""
        return rank_columns(self.table)

    @cached_property
    def class_minimums(self) -> Ints:
        """The fewest rows of each class that a selection holds."""
        labels = self.table.labels[self.candidates]
        return np.minimum(np.bincount(labels, minlength=self.table.n_classes), self.min_per_class)

    @cached_property
    def fixed_point_weights(self) -> Floats:
        """The weights as whole numbers that sum to about ONE."""
        coarse = np.rint(self.weights * (2**24 / self.weights.max())).astype(np.int64)
        return np.asarray(np.floor(coarse * (ONE / int(coarse.sum()))))

    @cached_property
    def _column_prices(self) -> list[float]:
        places = np.arange(1, self.table.n_columns + 1)
        each = np.rint((self.column_price / places + self.column_fee) * ONE)
        return [0.0, *(np.cumsum(each) / ONE).tolist()]

    def price(self, n_rows: int, n_columns: int) -> float:
        """What a selection of this size costs on top of its loss."""
        return round(self.row_price * ONE) / ONE * n_rows + self._column_prices[n_columns]

    def allows(self, selection: Selection) -> bool:
        """Whether the selection keeps every limit."""
        rows, columns = selection.rows, selection.columns
        if not (len(rows) and len(columns) and min(rows[0], columns[0]) >= 0):
            return False
        if rows[-1] >= len(self.table) or columns[-1] >= self.table.n_columns:
            return False
        if len(columns) > self.max_columns or not set(columns) >= set(self.required_columns):
            return False
        if self.fixed_rows is not None:
            return np.array_equal(rows, np.sort(self.fixed_rows))
        if self.one_per_cluster:
            return np.array_equal(np.sort(self.clusters[rows]), np.arange(self.clusters.max() + 1))
        counts = np.bincount(self.table.labels[rows], minlength=self.table.n_classes)
        barred = self.barred is not None and self.barred[rows].any()
        return len(rows) <= self.max_rows and not barred and all(counts >= self.class_minimums)

    def repair(self, rows: ArrayLike, columns: ArrayLike, rng: np.random.Generator) -> Selection:
        """The nearest thing to these rows and columns that keeps every limit.

        Both come most wanted first. What is missing is drawn at random.
        """
        wanted = _without_repeats(np.r_[self.required_columns, np.asarray(columns, int)])
        if not len(wanted):
            wanted = rng.integers(self.table.n_columns, size=1)
        return Selection(self._repair_rows(np.asarray(rows, int), rng), wanted[: self.max_columns])

    def _repair_rows(self, rows: Ints, rng: np.random.Generator) -> Ints:
        if self.fixed_rows is not None:
            return self.fixed_rows
        rows = _without_repeats(rows if self.barred is None else rows[~self.barred[rows]])
        groups, needed = self.table.labels, self.class_minimums
        if self.one_per_cluster:
            groups, needed = self.clusters, np.ones(self.clusters.max() + 1, int)
        n_wanted = len(rows)
        if (np.bincount(groups[rows], minlength=len(needed)) < needed).any():
            rows = _without_repeats(np.r_[rows, rng.permutation(self.candidates)])
        essential = ranks_within(groups[rows]) < needed[groups[rows]]
        room = 0 if self.one_per_cluster else self.max_rows - np.count_nonzero(essential)
        return np.concatenate([rows[essential], rows[:n_wanted][~essential[:n_wanted]][:room]])


def _without_repeats(items: Ints) -> Ints:
    return items[np.sort(np.unique(items, return_index=True)[1])]
