"""Scores that can be added up over sites without a row's answer leaving its site."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, nan
from typing import NamedTuple

import numpy as np

from ateam.arrays import Floats
from ateam.classifiers import Fitted
from ateam.errors import InputError
from ateam.metrics import OWN_METRICS, score, score_answers
from ateam.reduction.estimate import RESAMPLES, margin_from
from ateam.reduction.marking import Marks
from ateam.tables.encoded import EncodedTable
from ateam.tables.table import Table


class Scored(NamedTuple):
    confusion: Floats
    """True class x answer."""
    score: float
    """NaN if the metric has no value for these rows."""


def answered(probabilities: Floats, table: Table) -> tuple[Fitted, EncodedTable]:
    """A committee's answers as a metric takes them: its members share no encoding of the rows."""
    no_columns = np.empty((0, len(table)), np.float32), np.empty(0, int)
    labels = EncodedTable(*no_columns, table.labels, len(table.classes), levels=1, span=1)
    return _Answered(probabilities), labels


def score_of(probabilities: Floats, table: Table, metric: str) -> Scored:
    """How these probabilities score on the table's rows, of which there is at least one."""
    try:
        value = score(metric, *answered(probabilities, table))
    except InputError:  # such as an area under a curve, where a class is missing
        value = nan
    marks = Marks(table.labels, probabilities.argmax(axis=1), np.ones(len(table)), value)
    return Scored(marks.confusion(len(table.classes)), value)


def total(parts: Sequence[Scored], metric: str) -> Scored:
    """All their rows as one. A metric that needs more than answers is averaged over the rows."""
    confusion = np.sum([each.confusion for each in parts], axis=0)
    if metric in OWN_METRICS:
        return Scored(confusion, _score_from(confusion, metric))
    scored = [(each.score, each.confusion.sum()) for each in parts if isfinite(each.score)]
    scores, sizes = np.transpose(scored or [(nan, 1)])
    return Scored(confusion, float(np.average(scores, weights=sizes)))


def margin_of(confusion: Floats, metric: str) -> float | None:
    """Half the width of a 95% interval, by the bootstrap over the tested rows."""
    if metric not in OWN_METRICS:
        return None
    rng = np.random.default_rng(0)
    scores = [_score_from(rng.gamma(confusion), metric) for _ in range(RESAMPLES)]
    return margin_from(scores, confusion.sum())


def _score_from(confusion: Floats, metric: str) -> float:
    labels, answers = np.nonzero(confusion)
    return score_answers(metric, labels, answers, len(confusion), confusion[labels, answers])


@dataclass(frozen=True)
class _Answered(Fitted):
    probabilities: Floats

    def predict_proba(self, table: EncodedTable) -> Floats:
        return self.probabilities
