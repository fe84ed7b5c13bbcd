"""The frontier: row limits that double, each validated by short searches in inner folds."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ateam.arrays import Ints
from ateam.classifiers import ClassifierError
from ateam.logs import log
from ateam.memory.frontier import Point, default_tolerance
from ateam.memory.selection import Selection
from ateam.reduction.crew import Crew
from ateam.reduction.marking import Marks, affordable_rows, mark, pooled
from ateam.reduction.model import Model
from ateam.reduction.splits import sample, splits
from ateam.reduction.training import Problem, Training
from ateam.settings import Scaling
from ateam.tables.strata import ranks_within
from ateam.team.runtime import Runtime

INNER_FOLDS = 4
ENOUGH_VALIDATED = 2500
HIGHEST_RUNG = 2**14
MOST_FOR_SCALING = 30_000
"""The full table's scalings are compared on at most so many rows."""
DEAR_RUNG = 100
RECALL_SLACK = 0.06

Solve = Callable[[Sequence[tuple[str, Problem, Sequence[Selection]]]], list[Selection]]
"""Runs named short searches, each with what it inherits, and gives their best selections."""


class Rung(NamedTuple):
    point: Point
    selections: list[Selection]
    """One from each fold."""


class Ladder:
    """Validates sizes, and the full table, on the same folds of the training rows."""

    def __init__(self, training: Training, crew: Crew) -> None:
        self.training, self.crew = training, crew
        self.splits = splits(training.table, INNER_FOLDS, ENOUGH_VALIDATED)
        self.rungs: list[Rung] = []
        self._all_columns = np.arange(len(training.table.columns))

    def climb(self, scaling: Scaling, solve: Solve, runtime: Runtime) -> Iterator[Point]:
        """Validate the full table, and then one rung after another while that pays."""
        full, full_marks = self._full_table(runtime)
        yield full
        problems: Sequence[Problem | None] = [None] * len(self.splits)
        for limit in self._limits():
            size = self.crew.budgets.validation.rows
            problems = posed = [
                self.training.problem(split.train, scaling, limit, size, like)
                for split, like in zip(self.splits, problems, strict=True)
            ]
            try:
                rung = self._rung(limit, posed, solve, full_marks)
            except ClassifierError:  # it needs more rows, since it took the full table
                continue
            self.rungs.append(rung)
            log("rung", limit=limit, score=round(rung.point.score, 4))
            yield rung.point
            if not self._pays_to_climb(full):
                return

    def _limits(self) -> Iterator[int]:
        limit = 2 * self.training.limits.min_rows
        yield limit
        while (limit := 2 * limit) <= min(0.7 * len(self.splits[0].train), HIGHEST_RUNG):
            yield limit

    def _pays_to_climb(self, full: Point) -> bool:
        points = [rung.point for rung in self.rungs]
        sound = [point.score for point in points if point.keeps_rare_classes]
        if not sound:
            return True
        best, tolerance = max(sound), self.crew.settings.tolerance
        tolerance = default_tolerance(max(best, full.score)) if tolerance is None else tolerance
        if best < full.score - tolerance:
            return True
        if best <= full.score and len(points[-1].selection.rows) > DEAR_RUNG:
            return False  # good enough, and a dearer rung would only come nearer to the full table
        gain = best - max(sound[:-2], default=-np.inf)
        return gain > max(tolerance / 2, 0.001) and best + tolerance < 1

    def _rung(self, limit: int, problems: Sequence[Problem], solve: Solve, full: Marks) -> Rung:
        scaling = problems[0].scaling
        selections = solve(
            [
                (
                    f"{limit} rows/fold {fold}",
                    problem,
                    [rung.selections[fold] for rung in self.rungs[-1:]],
                )
                for fold, problem in enumerate(problems)
            ]
        )
        folds = [
            self._mark(selection, scaling, split.test)
            for selection, split in zip(selections, self.splits, strict=True)
        ]
        marks = pooled(folds, self.crew.settings.metric)
        keeps_rare_classes = all(
            marks.recall(label) >= full.recall(label) - RECALL_SLACK
            for label in self.training.rare_recalls
        )
        typical = sorted(selections, key=lambda selection: selection.cells)[len(selections) // 2]
        typical = self._with_every_class(typical, limit)
        return Rung(Point(limit, typical, scaling, marks.score, keeps_rare_classes), selections)

    def _with_every_class(self, selection: Selection, limit: int) -> Selection:
        """A fold may lack the rows of a small class, which a frontier point still has to keep."""
        labels, least = self.training.table.labels, self.crew.settings.min_per_class
        held = np.bincount(labels[selection.rows], minlength=labels.max() + 1)
        short = np.setdiff1d(np.flatnonzero((held < least)[labels]), selection.rows)
        rows = np.r_[selection.rows, short]
        essential = ranks_within(labels[rows]) < least
        spare = selection.rows[~essential[: len(selection.rows)]]
        return Selection(np.r_[rows[essential], spare][:limit], selection.columns)

    def _full_table(self, runtime: Runtime) -> tuple[Point, Marks]:
        """With the scaling that suits it best."""
        most = max(len(split.train) for split in self.splits)
        size = min(most, MOST_FOR_SCALING)
        scalings = self.crew.scalings
        marked = runtime.side_by_side(lambda each: self._mark_full(each, size), scalings)
        tried = dict(zip(scalings, marked, strict=True))
        scaling = max(tried, key=lambda scaling: tried[scaling].score)
        marks = tried[scaling] if size == most else self._mark_full(scaling, most)
        everything = Selection(self.training.all_rows, self._all_columns)
        return Point(None, everything, scaling, marks.score), marks

    def _mark_full(self, scaling: Scaling, size: int) -> Marks:
        table, folds = self.training.table, []
        for train, test in self.splits:
            rows = sample(table.labels, train, size).rows
            rows = affordable_rows(self.crew.classifier, table, rows, len(test))
            folds.append(self._mark(Selection(rows, self._all_columns), scaling, test))
        return pooled(folds, self.crew.settings.metric)

    def _mark(self, selection: Selection, scaling: Scaling, rows: Ints) -> Marks:
        model = Model.of(self.training, selection, scaling, self.crew.classifier)
        return mark(model, self.training.table, rows, self.crew.settings.metric)
