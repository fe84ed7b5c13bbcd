"""Scores a selection by training the classifier on it."""

from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from ateam.classifiers import Classifier, classifier_from
from ateam.classifiers.trees import Forest
from ateam.evaluators.base import Evaluator
from ateam.evaluators.objective import Objective
from ateam.evaluators.pricer import Pricer
from ateam.evaluators.refit.examiner import Examiner
from ateam.evaluators.refit.pricer import RefitPricer
from ateam.evaluators.refit.starts import Starts
from ateam.memory.selection import Selection

SLOW_JOB = 1_200_000
"""Ticks, times the root of the number of rows. A search whose jobs are longer gets fewer."""
LEAST_SHARE = 0.05
LONG_FIT = 7
"""A fit of less than so many times the work of the smallest one is mostly Python."""
PUPIL = Forest(n_estimators=16)
"""Stands in for any slower classifier while a start is built."""


class RefitEvaluator(Evaluator):
    """Trains the classifier on each selection, and scores its answers."""

    name = "refit"

    classifier: Annotated[Classifier, BeforeValidator(classifier_from)] = Field(
        default_factory=lambda: classifier_from("tree")
    )
    """A preset, an import path or an estimator."""
    seed: int = Field(0, ge=0)
    """The seed of every fit."""

    def loss(self, objective: Objective, selection: Selection) -> float:
        return self.examiner(objective).marks(selection).loss

    def loss_work(self, objective: Objective, selection: Selection) -> int:
        return self.examiner(objective).work(len(selection.rows), selection.columns)

    def job_work(self, objective: Objective) -> int:
        return self.fits_a_job(objective) * self._fit_work(objective)

    def fits_a_job(self, objective: Objective) -> int:
        """A fit 100 times as slow makes a job 10 times as long. A tiny selection needs few."""
        useful = 20 + 5 * objective.max_rows
        return int(np.clip(45_000 / self._fit_work(objective) ** 0.5, 2, useful))

    def job_share(self, objective: Objective) -> float:
        share = SLOW_JOB * len(objective.table) ** 0.5 / self.job_work(objective)
        return min(max(share, LEAST_SHARE), 1.0)

    def suits_threads(self, objective: Objective) -> bool:
        overhead = self.examiner(objective).work(1, np.arange(1), n_asked=1)
        return self._fit_work(objective) >= LONG_FIT * overhead

    def starts(self, objective: Objective, rng: np.random.Generator) -> Selection:
        pupil = min(self, RefitEvaluator(classifier=PUPIL), key=lambda it: it._fit_work(objective))
        starts = Starts(self.examiner(objective), pupil.examiner(objective), objective, rng)
        return starts.best(self.fits_a_job(objective))

    def pricer(
        self, objective: Objective, selection: Selection, rng: np.random.Generator
    ) -> Pricer:
        return RefitPricer(self, objective, selection, rng)

    def examiner(self, objective: Objective) -> Examiner:
        # The examiner holds the classifier, so no other can take its id.
        key = "examiner", id(self.classifier), self.seed
        return objective.prepared(key, lambda: Examiner(self.classifier, self.seed, objective))

    def _fit_work(self, objective: Objective) -> int:
        """For the largest selection allowed."""
        return self.examiner(objective).work(objective.max_rows, np.arange(objective.max_columns))
