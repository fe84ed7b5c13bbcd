"""Roughly how long a reduction will take, by the evaluator's rule for the work of a job."""

from math import isqrt

from ateam.evaluators.objective import Objective
from ateam.reduction.crew import Crew
from ateam.reduction.effort import Budget
from ateam.reduction.ladder import Ladder
from ateam.reduction.marking import MOST_FULL_WORK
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
        jobs, job = crew.affordable(budget.jobs, objective), crew.evaluator.job_work(objective)
        # Building a start takes up to a job's work again.
        return job * (jobs * budget.job_scale + min(jobs, budget.population))

    usual = min(max(2 * training.limits.min_rows, 2 * isqrt(len(table))), len(table))
    limit = training.limits.max_rows or usual
    ticks = work(budgets.final, limit)
    if len(crew.scalings) > 1:
        ticks += len(crew.scalings) * work(budgets.pilot, limit)
    if training.limits.max_rows is None:
        # The rungs double, and the ladder climbs two past the one that it chooses.
        rungs = max(limit // training.limits.min_rows, 2).bit_length() + 1
        full = crew.classifier.work(len(table), len(table.columns), len(table.classes), 0)
        each_fold = rungs * work(budgets.validation, limit)
        each_fold += len(crew.scalings) * min(full, MOST_FULL_WORK)
        ticks += len(Ladder(training, crew).splits) * each_fold
    return ticks / TICKS_A_SECOND / min(settings.workers or usable_cores(), settings.window)
