"""The reduction as a scikit-learn classifier."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.utils.validation import check_is_fitted

from ateam.arrays import Floats
from ateam.estimators.reducing import Reducing
from ateam.tables.frames import values_for


class ReducedClassifier(ClassifierMixin, Reducing):  # type: ignore[misc]
    """A classifier trained on a small part of the table, which `fit` searches for.

    It takes raw tables, with texts, dates and gaps, and keeps only the selected part.

    Parameters
    ----------
    classifier : a preset's name, `{"use": name, parameter: value}`, or any classifier.
    max_rows, max_columns : a count, or a share up to 1.0. By default validation chooses the size.
    effort : "fast", "normal" or "thorough".
    n_jobs : workers; None is one, and -1 one for each core. The answer does not depend on it.
    ray : "local", "auto" or a cluster's address, to search on Ray.
    random_state : a seed, a generator, or None for a new answer at each fit.
    tolerance : the score to give up for a smaller size.
    metric : "accuracy", "balanced_accuracy", "f1_macro" or another scorer's name.
    min_per_class : the fewest rows to keep of each class.
    options : a dict of any other settings, such as `agents` or `scaling`.
    keep, ignore, categorical : columns, by name or by position from 0.

    Attributes
    ----------
    rows_, columns_ : the selection, as ascending positions in X.
    frontier_ : the sizes that were validated; empty if `max_rows` left no choice.
    scaling_ : how numbers are scaled, which the selection depends on.
    classes_, n_features_in_, feature_names_in_ : as usual.
    """

    def __init__(
        self,
        classifier: Any = "1nn",
        max_rows: float | None = None,
        max_columns: float | None = None,
        effort: str = "normal",
        n_jobs: int | None = None,
        ray: str | None = None,
        random_state: Any = 0,
        tolerance: float | None = None,
        metric: str = "accuracy",
        min_per_class: int = 1,
        options: dict[str, Any] | None = None,
        keep: Any = None,
        ignore: Any = None,
        categorical: Any = None,
    ) -> None:
        self.classifier = classifier
        self.max_rows = max_rows
        self.max_columns = max_columns
        self.effort = effort
        self.n_jobs = n_jobs
        self.ray = ray
        self.random_state = random_state
        self.tolerance = tolerance
        self.metric = metric
        self.min_per_class = min_per_class
        self.options = options
        self.keep = keep
        self.ignore = ignore
        self.categorical = categorical

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search for a selection and train on it. Validation parts no rows of equal `groups`."""
        understood = self._understand(X, y, groups)
        if np.asarray(y).ndim == 2:
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, DataConversionWarning, stacklevel=2)
        model = self._reduce(understood)
        _ = model.fitted  # now, so that `predict` neither trains nor fails to
        self.model_, self.classes_ = model, understood.table.classes
        self.rows_, self.columns_ = model.rows, model.columns
        self._names, self._named = understood.names, understood.named
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's class. A DataFrame needs only the kept columns, in any order."""
        values = self._values(X)
        return np.asarray(self.classes_[self.model_.predict(values)])

    def predict_proba(self, X: Any) -> Floats:
        """Rows x `classes_`. The 1-nearest-neighbour classifier gives only 0 and 1."""
        values = self._values(X)
        return self.model_.predict_proba(values)

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self, "model_")
        return values_for(X, self.model_.kept.columns, self._names, self._named)
