"""Rows alone as an imbalanced-learn sampler, and columns alone as a scikit-learn selector.

No class does both: imbalanced-learn's Pipeline would refuse it, and scikit-learn's would
silently keep every row.
"""

from typing import Any

from ateam.arrays import Ints
from ateam.estimators.conventions import ColumnSelectorBase, SamplerBase
from ateam.estimators.reducing import Reducing
from ateam.tables.frames import Understood


class InstanceSelector(Reducing, SamplerBase):
    """Keeps the few rows that train `classifier` as well as all of them do.

    The rows come back unscaled, so by default they are chosen for a next step that sees the
    numbers as they are given. Put a scaler before this step, and not after it. A table with
    texts or dates has to be encoded later on, and is searched under "min-max".

    The parameters are ReducedClassifier's. `fit` sets `sample_indices_`, `sampling_strategy_`,
    `frontier_` and `scaling_`.
    """

    def __init__(
        self,
        classifier: Any = "1nn",
        max_rows: float | None = None,
        *,
        scaling: str | None = None,
        effort: str = "normal",
        n_jobs: int | None = None,
        ray: str | None = None,
        random_state: Any = 0,
        tolerance: float | None = None,
        metric: str = "accuracy",
        min_per_class: int = 1,
        options: dict[str, Any] | None = None,
        ignore: Any = None,
        categorical: Any = None,
    ) -> None:
        self.classifier = classifier
        self.max_rows = max_rows
        self.scaling = scaling
        self.effort = effort
        self.n_jobs = n_jobs
        self.ray = ray
        self.random_state = random_state
        self.tolerance = tolerance
        self.metric = metric
        self.min_per_class = min_per_class
        self.options = options
        self.ignore = ignore
        self.categorical = categorical

    def _select_rows(self, understood: Understood) -> Ints:
        scaling = self.scaling or _scaling_of_next_step(understood)
        return self._reduce(understood, search="rows", scaling=scaling).rows


class AttributeSelector(Reducing, ColumnSelectorBase):
    """Keeps the few columns that train `classifier`, on all rows, as well as all of them do.

    `scaling` is as in InstanceSelector, and the other parameters are ReducedClassifier's. `fit`
    sets `support_` and `scaling_`.
    """

    def __init__(
        self,
        classifier: Any = "1nn",
        max_columns: float | None = None,
        *,
        scaling: str | None = None,
        effort: str = "normal",
        n_jobs: int | None = None,
        ray: str | None = None,
        random_state: Any = 0,
        metric: str = "accuracy",
        options: dict[str, Any] | None = None,
        keep: Any = None,
        ignore: Any = None,
        categorical: Any = None,
    ) -> None:
        self.classifier = classifier
        self.max_columns = max_columns
        self.scaling = scaling
        self.effort = effort
        self.n_jobs = n_jobs
        self.ray = ray
        self.random_state = random_state
        self.metric = metric
        self.options = options
        self.keep = keep
        self.ignore = ignore
        self.categorical = categorical

    def _select_columns(self, understood: Understood) -> Ints:
        scaling = self.scaling or _scaling_of_next_step(understood)
        return self._reduce(understood, search="columns", scaling=scaling).columns


def _scaling_of_next_step(understood: Understood) -> str:
    all_numbers = all(column.kind == "number" for column in understood.table.columns)
    return "as-given" if all_numbers else "min-max"
