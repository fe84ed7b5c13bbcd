"""Scores a selection as the rows of a 1-nearest-neighbour classifier."""

from math import sqrt

import numpy as np

from ateam.evaluators.base import Evaluator
from ateam.evaluators.nearest.pricer import NearestPricer
from ateam.evaluators.nearest.scoring import NO_FLIPS, flip_losses
from ateam.evaluators.nearest.work import flip_work, pass_work
from ateam.evaluators.objective import Objective
from ateam.evaluators.pricer import Pricer
from ateam.memory.selection import Selection

LONG_JOB = 20_000_000
"""Ticks. Longer jobs get further each, so a search does with fewer of them."""
HUGE_JOB = 5_000_000_000
"""Ticks. From here on, longer jobs are so much fewer that a search takes no longer."""


class NearestEvaluator(Evaluator):
    """A smooth margin loss for 1-NN, in which a row never votes for itself. Incremental."""

    name = "nearest"

    def loss(self, objective: Objective, selection: Selection) -> float:
        return float(flip_losses(objective, selection.rows, selection.columns, NO_FLIPS)[-1])

    def loss_work(self, objective: Objective, selection: Selection) -> int:
        return flip_work(objective, len(selection.rows), len(selection.columns), 0)

    def job_work(self, objective: Objective) -> int:
        table, n_kept = objective.table, objective.max_rows
        n_columns = min(objective.max_columns, 200)
        if objective.fixed_rows is not None:
            return 3 * flip_work(objective, len(objective.fixed_rows), n_columns, n_columns)
        passes = 300 + min(len(table) // 8, 2500) + 8 * n_kept
        return 1_000_000 + passes * pass_work(len(table), n_kept, n_columns)

    def job_share(self, objective: Objective) -> float:
        work = self.job_work(objective)
        return min(max(sqrt(LONG_JOB / work), 0.25), 1.0) * min(HUGE_JOB / work, 1.0)

    def pricer(
        self, objective: Objective, selection: Selection, rng: np.random.Generator
    ) -> Pricer:
        return NearestPricer(self, objective, selection, rng)
