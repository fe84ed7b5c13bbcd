"""Scores a selection by training the classifier on it."""

from math import inf
from typing import Annotated

from pydantic import BeforeValidator, Field

from ateam.classifiers import Classifier, classifier_from
from ateam.evaluators.base import Evaluator
from ateam.evaluators.objective import ONE, Objective
from ateam.memory.selection import Selection


class RefitEvaluator(Evaluator):
    """Trains the classifier on each selection, and scores its answers."""

    name = "refit"

    classifier: Annotated[Classifier, BeforeValidator(classifier_from)] = Field(
        "tree", validate_default=True
    )
    """A preset, an import path or an estimator."""
    seed: int = Field(0, ge=0)
    """The seed of every fit."""

    def loss(self, objective: Objective, selection: Selection) -> float:
        table = objective.table.take_columns(selection.columns)
        try:
            answers = self.classifier.train(table.take(selection.rows), self.seed).predict(table)
        except Exception:
            return inf
        return float(objective.fixed_point_weights[answers != table.labels].sum()) / ONE

    def loss_work(self, objective: Objective, selection: Selection) -> int:
        table = objective.table
        size = len(selection.rows), len(selection.columns), table.n_classes, len(table)
        return self.classifier.work(*size)

    def job_work(self, objective: Objective) -> int:
        return 50_000_000
