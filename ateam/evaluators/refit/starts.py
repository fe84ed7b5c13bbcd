"""First selections. With few fits to spend, a good start is most of the search."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import inf

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.evaluators.objective import Objective
from ateam.evaluators.refit.examiner import FAILED, Examiner
from ateam.evaluators.refit.guide import weighted_order
from ateam.memory.selection import Selection
from ateam.tables.strata import ranks_within

MOST_MEDOIDS = 400
"""Finding them costs the square of this."""
ROWS_FOR_EACH_MEDOID = 6
MOST_COLUMNS = 100
"""Rows are chosen by so many of the most important columns."""


class Starts:
    """Tries a few recipes for rows, and then fewer columns, and gives the cheapest result.

    `pupil` is a quick classifier whose mistakes show which rows a selection lacks.
    """

    def __init__(
        self, examiner: Examiner, pupil: Examiner, objective: Objective, rng: np.random.Generator
    ) -> None:
        self._examiner, self._pupil, self._objective, self._rng = examiner, pupil, objective, rng
        self._guide = examiner.guide
        self._appeal = self._guide.trust**2
        self._ranked = np.argsort(-self._guide.importances, kind="stable")

    def best(self, n_fits: int) -> Selection:
        """Trains the classifier about `n_fits` times, though at least twice and at most ten."""
        n_recipes = max(n_fits // 2, 1) if "rows" in self._objective.searches else 0
        recipes = [*islice(self._recipes(), n_recipes)] or [self._objective.candidates]
        best = min((self._selection(rows, self._ranked) for rows in recipes), key=self._cost)
        importance = np.cumsum(self._guide.importances[self._ranked])
        shares = self._rng.uniform(0.6, 1, np.clip(n_fits // 3, 1, 6))
        counts = importance.searchsorted(shares * importance[-1]) + 1
        if self._cost(best) == inf:
            counts[0] = 1  # some classifiers need more rows than columns
        narrower = [self._selection(best.rows, self._ranked[:count]) for count in counts]
        return min([best, *narrower], key=self._cost)

    def _recipes(self) -> Iterator[Ints]:
        """The safest first. Smooth classifiers like typical rows, and ensembles hard ones."""
        size = self._objective.max_rows
        yield self._windowed(self._typical(size // 2), rounds=5)
        yield self._typical(size)
        yield self._windowed(self._drawn(self._appeal)[: size // 4], rounds=12)
        yield self._drawn(np.ones(len(self._appeal)))  # in case the teacher misleads

    def _drawn(self, appeal: Floats) -> Ints:
        """Rows drawn by appeal, in an order whose every beginning holds each class's share."""
        objective = self._objective
        rows = objective.candidates[weighted_order(appeal[objective.candidates], self._rng)]
        labels = objective.table.labels[rows]
        places = (ranks_within(labels) + 0.5) / (self._guide.class_shares[labels] + 1e-12)
        return rows[np.argsort(places, kind="stable")]

    def _typical(self, size: int) -> Ints:
        """Medoids of trusted rows, with each column stretched by its importance."""
        from ateam.baselines.medoids import KMedoids  # its kernel compiles only for those who ask

        drawn, count = self._drawn(self._appeal), int(np.clip(size, 1, MOST_MEDOIDS))
        columns = self._ranked[:MOST_COLUMNS]
        pool = self._objective.table.take(drawn[: ROWS_FOR_EACH_MEDOID * count])
        pool, importances = pool.take_columns(columns), self._guide.importances[columns] + 1e-9
        stretch = np.where(pool.n_categories > 0, 1, np.sqrt(importances / importances[0]))
        pool = replace(pool, scaled=pool.scaled * stretch[:, None].astype(np.float32))
        medoids = KMedoids(size=count).select_rows(pool, self._rng)
        return np.concatenate([drawn[medoids], np.delete(drawn, medoids)])[:size]

    def _windowed(self, rows: Ints, rounds: int) -> Ints:
        """Fill the limit with trusted rows that the pupil gets wrong (Quinlan's windowing)."""
        objective = self._objective
        for left in range(rounds, 0, -1):
            selection = self._selection(rows, self._ranked[:MOST_COLUMNS])
            need = 1e-3 * self._guide.weights
            if (marks := self._pupil.marks(selection)) is not FAILED:
                need = need + marks.costs
            others = np.setdiff1d(objective.candidates, selection.rows, True)
            wanted = others[weighted_order((self._appeal * need)[others], self._rng)]
            rows = np.r_[
                selection.rows, wanted[: (objective.max_rows - len(selection.rows)) // left]
            ]
        return rows

    def _selection(self, rows: Ints, columns: Ints) -> Selection:
        return self._objective.repair(rows, columns, self._rng)

    def _cost(self, selection: Selection) -> float:
        price = self._objective.price(len(selection.rows), len(selection.columns))
        return self._examiner.marks(selection).loss + price
