"""Roughly how long a reduction will take, by the evaluator's rule for the work of a job."""

from math import isqrt

from ateam.evaluators.objective import Objective
from ateam.reduction.crew import Crew
from ateam.reduction.effort import Budget
from ateam.reduction.ladder import Ladder
from ateam.reduction.splits import sample
from ateam.reduction.training import Training
from ateam.team.runtime import usable_cores

TICKS_A_SECOND = 1e9


def expected_seconds(training: Training, crew: Crew) -> float:
    """For one reduction with no estimate. The size that validation will choose is a guess."""
    settings, budgets, table = crew.settings, crew.budgets, training.table

    def work(budget: Budget, limit: int) -> float:
        scored = sample(table.labels, training.all_rows, max(budget.rows, limit))
        encoded = training.encoded(scored.rows, crew.scalings[0])
        objective = Objective(encoded, scored.weights, limit, training.limits.max_columns)
        return budget.jobs * budget.job_scale * crew.evaluator.job_work(objective)

    usual = min(max(2 * training.limits.min_rows, 2 * isqrt(len(table))), len(table))
    limit = training.limits.max_rows or usual
    ticks = work(budgets.final, limit)
    if len(crew.scalings) > 1:
        ticks += len(crew.scalings) * work(budgets.pilot, limit)
    if training.limits.max_rows is None:
        # The rungs double, and the ladder climbs two past the one that it chooses.
        rungs = max(limit // training.limits.min_rows, 2).bit_length() + 1
        ticks += rungs * len(Ladder(training, crew).splits) * work(budgets.validation, limit)
    return ticks / TICKS_A_SECOND / min(settings.workers or usable_cores(), settings.window)
