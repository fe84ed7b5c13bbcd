"""What each answer costs, and which rows and columns deserve a try, under one objective."""

from functools import cached_property

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.classifiers.base import one_hot
from ateam.evaluators.objective import HARD, ONE, Objective
from ateam.evaluators.refit.teacher import lesson_of

TEACHERS_SAY = 0.5
"""How much of a row's label is the teacher's belief. Noisy rows then teach a search less."""


class Guide:
    def __init__(self, objective: Objective) -> None:
        table = objective.table
        self._table, self._is_hard = table, objective.sharpness >= HARD
        self.weights = objective.fixed_point_weights
        self.class_shares = np.bincount(table.labels, self.weights, table.n_classes) / ONE
        self._class_weights = self.class_shares / np.maximum(table.class_counts, 1)

    @cached_property
    def costs(self) -> Ints:
        """Rows x classes: what that answer costs more than the best one, in fixed point."""
        table = self._table
        gains = one_hot(table.labels, table.n_classes)
        if not self._is_hard:
            own_weights = np.maximum(self._class_weights[table.labels], 1 / ONE)
            gains += TEACHERS_SAY * (self._weighted_beliefs() / own_weights[:, None] - gains)
        gains *= self.weights[:, None]
        costs = gains.max(axis=1, keepdims=True) - gains
        # The worst answers lose 1 together, so size has one price however unsure the teacher is.
        return np.asarray(costs * (ONE / max(costs.max(axis=1).sum(), 1)), np.int64)

    @cached_property
    def margins(self) -> Floats:
        """From -1 to 1: how much more the teacher believes in a row's class than in any other."""
        beliefs = self._weighted_beliefs()
        at_own = np.arange(len(self._table)), self._table.labels
        beliefs /= np.maximum(beliefs.sum(axis=1, keepdims=True), 1 / ONE)
        own = beliefs[at_own]
        beliefs[at_own] = 0
        return np.asarray(own - beliefs.max(axis=1))

    @cached_property
    def trust(self) -> Floats:
        """Near 1 for a row whose class the teacher confirms, and near 0 for one that it denies."""
        return np.asarray(np.clip(0.3 + 3 * self.margins, 0.02, 1))

    @cached_property
    def importances(self) -> Floats:
        return lesson_of(self._table).importances

    def _weighted_beliefs(self) -> Floats:
        return np.asarray(lesson_of(self._table).beliefs * self._class_weights)


def weighted_order(weights: Floats, rng: np.random.Generator) -> Ints:
    """Positions in the order of drawing them without replacement."""
    return np.argsort(rng.standard_exponential(len(weights)) / (weights + 1e-12))
