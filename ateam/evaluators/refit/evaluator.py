"""Scores a selection by training the classifier on it."""

from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from ateam.classifiers import Classifier, classifier_from
from ateam.evaluators.base import Evaluator
from ateam.evaluators.objective import Objective
from ateam.evaluators.pricer import Pricer
from ateam.evaluators.refit.examiner import Examiner
from ateam.evaluators.refit.pricer import RefitPricer
from ateam.evaluators.refit.starts import Starts
from ateam.memory.selection import Selection

SLOW_JOB = 120_000_000
"""Ticks. A search whose jobs are longer gets fewer of them."""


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
        """Fewer for a slower fit, so that a fit 100 times as slow makes a job 10 times as long."""
        return int(np.clip(45_000 / self._fit_work(objective) ** 0.5, 4, 400))

    def job_share(self, objective: Objective) -> float:
        return min(SLOW_JOB / self.job_work(objective), 1.0)

    def starts(self, objective: Objective, rng: np.random.Generator) -> Selection:
        return Starts(self.examiner(objective), objective, rng).best(self.fits_a_job(objective))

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
