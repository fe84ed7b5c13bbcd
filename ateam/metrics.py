"""Scores of a classifier's answers. Higher is better."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.classifiers.quiet import quietly
from ateam.errors import InputError, suggestion
from ateam.tables.encoded import EncodedTable

if TYPE_CHECKING:
    from ateam.classifiers import Fitted

OWN_METRICS = ("accuracy", "balanced_accuracy", "f1_macro")
"""The metrics that need neither scikit-learn nor probabilities."""


def check_metric(name: str) -> str:
    """The metric's canonical name, whatever its case and its separators."""
    canonical = "_".join(name.lower().replace("-", " ").split())
    canonical = {"macro_f1": "f1_macro"}.get(canonical, canonical)
    if canonical in OWN_METRICS:
        return canonical
    from sklearn.metrics import get_scorer_names

    known = [each for each in get_scorer_names() if not each.endswith("_samples")]  # multilabel
    if canonical not in known:
        hint = suggestion(canonical, dict.fromkeys([*OWN_METRICS, *known]))
        raise InputError(f"There is no metric {name!r}. {hint}")
    return canonical


def score_answers(
    metric: str, labels: Ints, predicted: Ints, n_classes: int, weights: Floats | None = None
) -> float:
    """One of OWN_METRICS, as scikit-learn defines it."""
    weights = np.ones(len(labels)) if weights is None else weights
    right = np.bincount(labels, weights * (labels == predicted), n_classes)
    present = np.bincount(labels, weights, n_classes)
    if metric == "accuracy":
        return float(right.sum() / present.sum())
    if metric == "balanced_accuracy":
        return float(np.mean(right[present > 0] / present[present > 0]))
    if metric == "f1_macro":
        either = present + np.bincount(predicted, weights, n_classes)
        return float(np.mean(2 * right[either > 0] / either[either > 0]))
    raise InputError(f"The metric {metric} needs the classifier itself, not only its answers.")


def score(
    metric: str, fitted: "Fitted", table: EncodedTable, weights: Floats | None = None
) -> float:
    """Any metric on the labelled rows of `table`. Of two classes, the later is the positive."""
    if metric in OWN_METRICS:
        return score_answers(metric, table.labels, fitted.predict(table), table.n_classes, weights)
    from sklearn.metrics import get_scorer

    scorer = partial(get_scorer(metric), _Scored(fitted, table), None, table.labels)
    try:
        with quietly():
            with suppress(TypeError, ValueError):  # some take no weights, such as roc_auc_ovo
                return float(scorer(sample_weight=weights))
            return float(scorer())
    except (TypeError, ValueError) as error:
        raise InputError(f"The metric {metric} cannot score this table: {error}") from error


class _Scored:
    """A Fitted and its rows, as scikit-learn's scorers expect an estimator."""

    def __init__(self, fitted: "Fitted", table: EncodedTable) -> None:
        self._fitted, self._table = fitted, table
        self.classes_ = np.arange(table.n_classes)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        return Tags("classifier", TargetTags(required=True), classifier_tags=ClassifierTags())

    def predict(self, _: None) -> Ints:
        return self._fitted.predict(self._table)

    def predict_proba(self, _: None) -> Floats:
        return self._fitted.predict_proba(self._table)
