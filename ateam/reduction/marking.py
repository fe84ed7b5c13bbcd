"""Scoring models on rows that they did not see."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.classifiers import Classifier
from ateam.metrics import OWN_METRICS, score, score_answers
from ateam.reduction.model import Model
from ateam.reduction.splits import sample
from ateam.tables.table import Table

MOST_TESTED = 20_000
MOST_FULL_WORK = 10**10
"""Ticks that a model of the full table may take; a slower classifier gets a sample of it."""


class Marks(NamedTuple):
    """Answers for some rows, and their score."""

    labels: Ints
    answers: Ints
    weights: Floats
    score: float

    def recall(self, label: int) -> float:
        """1 for a class that was not asked about."""
        answers = self.answers[self.labels == label]
        return float(np.mean(answers == label)) if len(answers) else 1.0

    def confusion(self, n_classes: int) -> Floats:
        """True class x answer, in rows of the table."""
        cells = np.bincount(self.labels * n_classes + self.answers, self.weights, n_classes**2)
        return np.round(cells.reshape(n_classes, n_classes), 1)


def mark(model: Model, table: Table, rows: Ints, metric: str) -> Marks:
    """Ask the model about these rows of the table, or about a sample of very many."""
    asked = sample(table.labels, rows, MOST_TESTED)
    test = model.encode(table, asked.rows)
    answers = model.fitted.predict(test)
    if metric in OWN_METRICS:
        value = score_answers(metric, test.labels, answers, test.n_classes, asked.weights)
    else:
        value = score(metric, model.fitted, test, asked.weights)
    return Marks(test.labels, answers, asked.weights, value)


def pooled(folds: Sequence[Marks], metric: str) -> Marks:
    """The folds as one. A metric that needs more than answers is averaged over them."""
    labels, answers, weights = (np.concatenate([fold[at] for fold in folds]) for at in range(3))
    if metric in OWN_METRICS:
        n_classes = int(max(labels.max(), answers.max())) + 1
        value = score_answers(metric, labels, answers, n_classes, weights)
    else:
        scores = [fold.score for fold in folds if np.isfinite(fold.score)]
        value = float(np.mean(scores)) if scores else 0.0
    return Marks(labels, answers, weights, value)


def affordable_rows(classifier: Classifier, table: Table, rows: Ints, n_asked: int) -> Ints:
    """`rows`, or as many of them as the classifier can be trained on in a reasonable time."""
    size, shape = len(rows), (len(table.columns), len(table.classes), min(n_asked, MOST_TESTED))
    while size > 5000 and classifier.work(size, *shape) > MOST_FULL_WORK:
        size = size * 3 // 4
    return sample(table.labels, rows, size).rows
