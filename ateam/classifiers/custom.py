"""Any scikit-learn-compatible classifier."""

from typing import Any

from ateam.classifiers.describing import Indescribable, describe
from ateam.classifiers.scikit import Estimated


class Custom(Estimated):
    """A user's own estimator, which is copied for each fit."""

    estimator: Any

    @property
    def name(self) -> str:  # type: ignore[override]
        return type(self.estimator).__name__

    def build(self) -> Any:
        from sklearn.base import clone

        return clone(self.estimator, safe=False)

    def spec(self) -> Any:
        try:
            return describe(self.estimator)
        except Indescribable:
            return None

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        return 5_000_000 + 500 * n_features * n_rows + 1000 * n_queries
