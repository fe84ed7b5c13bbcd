"""scikit-learn's face of the reduction."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from ateam.reduction.crew import Crew
from ateam.reduction.reducer import Reducer
from ateam.reduction.training import Training
from ateam.settings import Settings
from ateam.tables.frames import table_from, values_for
from ateam.team.runtime import open_runtime


class ReducedClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier trained on a small part of the table, which `fit` searches for."""

    def __init__(
        self,
        classifier: Any = "1nn",
        max_rows: float | None = None,
        max_columns: float | None = None,
        effort: str = "normal",
        n_jobs: int | None = None,
        ray: str | None = None,
        random_state: int = 0,
        tolerance: float | None = None,
        metric: str = "accuracy",
        min_per_class: int = 1,
        options: dict[str, Any] | None = None,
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

    def fit(self, X: Any, y: Any) -> Self:
        given = self.get_params(deep=False)
        given |= given.pop("options") or {}
        workers, seed = given.pop("n_jobs") or 1, given.pop("random_state")
        settings = Settings.of(**given, workers=workers, seed=seed)
        crew, understood = Crew(settings), table_from(X, y, settings)
        with open_runtime(settings.workers, settings.ray) as runtime:
            self.model_ = Reducer(Training(understood.table, settings), crew, runtime).run().model
        self._names, self._named = understood.names, understood.named
        self.classes_ = understood.table.classes
        self.rows_, self.columns_ = self.model_.rows, self.model_.columns
        return self

    def predict(self, X: Any) -> np.ndarray:
        values = values_for(X, self.model_.kept.columns, self._names, self._named)
        return self.classes_[self.model_.predict(values)]
