"""Trains the classifier on a selection, and marks its answers."""

import threading
from math import inf, isfinite
from typing import NamedTuple

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.classifiers import Classifier, Fitted
from ateam.errors import raise_if_fatal
from ateam.evaluators.objective import ONE, Objective
from ateam.evaluators.refit.guide import Guide
from ateam.memory.selection import Selection
from ateam.metrics import OWN_METRICS, score
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import dealt

FOLDS = 3
SCREENING_STEP = 6
"""Every so manyth row is asked about first, where that saves enough."""
REMEMBERED = 32
"""How many selections' marks are held for later walks."""
MARKING_WORK = 45_000
SCORER_WORK = 2_000_000
UNBOUNDED_METRICS = ("positive_likelihood_ratio", "mutual_info_score")


class Marks(NamedTuple):
    loss: float
    costs: Ints
    """Each row's share of the weighted error, in fixed point; empty if the fit failed."""
    used_columns: Ints | None = None
    """Positions among the kept columns, if the classifier tells."""


FAILED = Marks(inf, np.empty(0, np.int64))


class Examiner:
    """One for each evaluator and objective. What it remembers saves time, but never work."""

    def __init__(self, classifier: Classifier, seed: int, objective: Objective) -> None:
        self.classifier, self._seed, self._objective = classifier, seed, objective
        self.guide = Guide(objective)
        table, fixed = objective.table, objective.fixed_rows
        self._cross_fits = fixed is not None and 2 * len(fixed) > len(table) >= 2 * FOLDS
        self._counts_errors = objective.metric in OWN_METRICS
        self._cells = np.arange(len(table)) * table.n_classes
        self._widths = np.bincount(table.feature_columns)
        self._remembered: dict[Selection, Marks] = {}
        self._lock = threading.Lock()

    def work(self, n_rows: int, columns: Ints, n_asked: int | None = None) -> int:
        """Ticks to train on so many rows, and to mark the answers for all rows or `n_asked`."""
        table, n_fits = self._objective.table, FOLDS if self._cross_fits else 1
        n_asked = len(table) if n_asked is None else n_asked
        width = len(columns) if self.classifier.takes_categories else self._widths[columns].sum()
        fit = self.classifier.work(n_rows, int(width), table.n_classes, n_asked // n_fits)
        marking = MARKING_WORK + 3 * n_asked + 2 * n_rows * len(columns)
        return n_fits * (fit + marking + (0 if self._counts_errors else SCORER_WORK))

    def screens(self, selection: Selection) -> bool:
        """Whether asking about part of the rows first is worth it."""
        n_all, size = len(self._cells), (len(selection.rows), selection.columns)
        if self._cross_fits or not self._counts_errors or n_all < 200 * SCREENING_STEP:
            return False
        return self.work(*size, n_all // SCREENING_STEP) < 0.6 * self.work(*size)

    def marks(self, selection: Selection) -> Marks:
        """Those of a selection that a walk may have stood at before."""
        if (marks := self._remembered.get(selection)) is None:
            marks = self.examine(self._objective.table.take_columns(selection.columns), selection)
            self.remember(selection, marks)
        return marks

    def remember(self, selection: Selection, marks: Marks) -> None:
        with self._lock:
            self._remembered[selection] = marks
            if len(self._remembered) > REMEMBERED:
                del self._remembered[next(iter(self._remembered))]

    def train(self, view: EncodedTable, rows: Ints) -> Fitted | None:
        """`view` is the table's kept columns. None if the classifier cannot be fitted."""
        try:
            return self.classifier.train(view.take(rows), self._seed)
        except Exception as error:
            raise_if_fatal(error)
            return None

    def examine(self, view: EncodedTable, selection: Selection) -> Marks:
        if not self._cross_fits:
            return self.mark(self.train(view, selection.rows), view)
        # Most rows are kept, and a row must not be asked of a classifier that saw it.
        folds = dealt(view.labels, FOLDS)
        costs, losses = np.empty(len(view), np.int64), []
        for fold in range(FOLDS):
            asked = np.flatnonzero(folds == fold)
            fitted = self.train(view, selection.rows[folds[selection.rows] != fold])
            marks = self.mark(fitted, view.take(asked), asked)
            if marks is FAILED:
                return FAILED
            costs[asked] = marks.costs
            losses.append(marks.loss)
        return Marks(_rounded(sum(losses) / (1 if self._counts_errors else FOLDS)), costs)

    def mark(
        self, fitted: Fitted | None, asked: EncodedTable, rows: Ints | slice = slice(None)
    ) -> Marks:
        """Mark the answers for `asked`, which holds these rows of the table."""
        if fitted is None:
            return FAILED
        try:
            costs = self.guide.costs.take(self._cells[rows] + fitted.predict(asked))
        except Exception as error:  # such as more neighbours wanted than there are rows
            raise_if_fatal(error)
            return FAILED
        if self._counts_errors:
            loss = int(costs.sum()) / ONE
        else:
            loss = self._scorer_loss(fitted, asked, self._objective.weights[rows])
        return Marks(loss, costs, fitted.used_columns())

    def _scorer_loss(self, fitted: Fitted, asked: EncodedTable, weights: Floats) -> float:
        """Falls from 1 to 0 as the score rises, whatever the scorer's range."""
        metric = self._objective.metric
        value = score(metric, fitted, asked, weights)
        if not isfinite(value):
            return 1.0
        if metric in UNBOUNDED_METRICS:
            return _rounded(1 / (1 + max(value, 0)))
        shortfall = max((0 if metric.startswith("neg_") else 1) - value, 0)
        return _rounded(shortfall / (1 + shortfall))


def _rounded(loss: float) -> float:
    return round(loss * ONE) / ONE
