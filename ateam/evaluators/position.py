"""Where a walk stands, and which changes the limits allow from there."""

import numpy as np

from ateam.arrays import Ints
from ateam.evaluators.moves import Candidates, Change
from ateam.evaluators.objective import Objective
from ateam.memory.selection import Selection


class Position:
    """A selection in a form that is quick to change. Kernels may change its arrays in place."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.row_kept = np.zeros(len(objective.table), bool)
        self.column_kept = np.zeros(objective.table.n_columns, bool)
        self.class_counts = np.zeros(objective.table.n_classes, np.int64)
        self.n_rows = self.n_columns = 0
        self._selection: Selection | None = None

    @property
    def selection(self) -> Selection:
        if self._selection is None:
            self._selection = Selection(self.row_kept.nonzero()[0], self.column_kept.nonzero()[0])
        return self._selection

    def move_to(self, selection: Selection) -> None:
        rows, columns = selection.rows, selection.columns
        self.row_kept[:] = self.column_kept[:] = False
        self.row_kept[rows] = self.column_kept[columns] = True
        labels = self.objective.table.labels[rows]
        self.class_counts[:] = np.bincount(labels, minlength=len(self.class_counts))
        self.n_rows, self.n_columns, self._selection = len(rows), len(columns), selection

    def rows_changed(self, n_rows: int) -> None:
        """Take note that a kernel changed `row_kept` and `class_counts`."""
        self.n_rows, self._selection = n_rows, None

    def apply(self, change: Change) -> None:
        self.move_to(self.after(change))

    def after(self, change: Change) -> Selection:
        """The selection that a change leads to."""
        selection = self.selection
        rows = _changed(selection.rows, change.add_rows, change.drop_rows)
        return Selection(rows, _changed(selection.columns, change.add_columns, change.drop_columns))

    def allows(self, change: Change) -> bool:
        """Whether the change keeps every limit, adds nothing kept and drops nothing else."""
        add_rows, drop_rows, add_columns, drop_columns = change
        if (add_rows or drop_rows) and not self._allows_rows(add_rows, drop_rows):
            return False
        return not (add_columns or drop_columns) or self._allows_columns(add_columns, drop_columns)

    def _allows_rows(self, add: tuple[int, ...], drop: tuple[int, ...]) -> bool:
        objective = self.objective
        if not _flips(self.row_kept, add, drop) or objective.fixed_rows is not None:
            return False
        if objective.one_per_cluster:
            clusters = objective.clusters
            return sorted(clusters[list(add)]) == sorted(clusters[list(drop)])
        if self.n_rows + len(add) - len(drop) > objective.max_rows:
            return False
        if objective.barred is not None and objective.barred[list(add)].any():
            return False
        labels = objective.table.labels
        joining, leaving = [*map(labels.item, add)], [*map(labels.item, drop)]
        return all(
            self.class_counts[label] + joining.count(label) - leaving.count(label)
            >= objective.class_minimums[label]
            for label in set(leaving)
        )

    def _allows_columns(self, add: tuple[int, ...], drop: tuple[int, ...]) -> bool:
        return (
            _flips(self.column_kept, add, drop)
            and 1 <= self.n_columns + len(add) - len(drop) <= self.objective.max_columns
            and set(drop).isdisjoint(self.objective.required_columns.tolist())
        )

    def replaceable(self, item: int, candidates: Candidates) -> Ints:
        """The kept rows or columns that `item` may be swapped for."""
        objective = self.objective
        if candidates.kind == "columns":
            kept = np.setdiff1d(self.selection.columns, objective.required_columns, True)
        else:
            kept = self.selection.rows
            if candidates.within_clusters or objective.one_per_cluster:
                kept = kept[objective.clusters[kept] == objective.clusters[item]]
            else:
                spare = self.class_counts > objective.class_minimums
                spare[objective.table.labels[item]] = True
                kept = kept[spare[objective.table.labels[kept]]]
        return np.setdiff1d(kept, list(candidates.tabu), True) if candidates.tabu else kept

    def random_change(
        self, item: int, candidates: Candidates, rng: np.random.Generator
    ) -> Change | None:
        """An allowed drop, add or swap of one candidate, if there is one."""
        of_rows = candidates.kind == "rows"
        options: list[tuple[tuple[int, ...], tuple[int, ...]]] = [((), (item,))]
        if not (self.row_kept if of_rows else self.column_kept)[item]:
            options = [((item,), ())]
            if len(leaving := self.replaceable(item, candidates)):
                swap = (item,), (int(leaving[rng.integers(len(leaving))]),)
                options.insert(rng.integers(2), swap)
        changes = (Change(*pair) if of_rows else Change((), (), *pair) for pair in options)
        return next(filter(self.allows, changes), None)


def _changed(kept: Ints, add: tuple[int, ...], drop: tuple[int, ...]) -> Ints:
    """In no order. `kept` is ascending, and holds all of `drop`."""
    if drop:
        stays = np.ones(len(kept), bool)
        stays[kept.searchsorted(drop)] = False
        kept = kept[stays]
    return np.concatenate([kept, add]) if add else kept


def _flips(kept: np.ndarray, add: tuple[int, ...], drop: tuple[int, ...]) -> bool:
    for at, item in enumerate(add + drop):
        if not 0 <= item < len(kept):
            raise IndexError(f"{item} is out of range: there are {len(kept)} to choose from.")
        if kept[item] == (at < len(add)):
            return False
    return len({*add, *drop}) == len(add) + len(drop)
