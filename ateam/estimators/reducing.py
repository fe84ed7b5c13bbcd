"""What the three estimators share: parameters become settings, and settings a search."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs

from ateam.errors import InputError
from ateam.estimators.conventions import RawTableEstimator
from ateam.plugins import split_spec
from ateam.reduction.crew import Crew
from ateam.reduction.model import Model
from ateam.reduction.reducer import Reducer
from ateam.reduction.training import Training
from ateam.results.frontier import frontier_of
from ateam.settings import Reading, Settings
from ateam.tables.frames import Understood
from ateam.tables.in_memory import raw_table_of
from ateam.team.runtime import open_runtime

COLUMN_LISTS = ("keep", "ignore", "categorical")
NESTED = "classifier__"


class Reducing(RawTableEstimator):
    """An estimator whose parameters are named as the fields of Settings are, but for a few."""

    classifier: Any
    n_jobs: int | None
    random_state: Any
    options: dict[str, Any] | None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters. A preset's given ones are nested, like an estimator's."""
        parameters: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(self.classifier, Mapping):
            given = self.classifier.items()
            parameters |= {NESTED + key: value for key, value in given if key != "use"}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """Set parameters. `classifier__name` reaches into a preset as into an estimator."""
        classifier = parameters.get("classifier", self.classifier)
        nested = [key for key in parameters if key.startswith(NESTED)]
        if nested and isinstance(classifier, str | Mapping | type):
            part, fields = split_spec(classifier)
            fields |= {key.removeprefix(NESTED): parameters.pop(key) for key in nested}
            parameters["classifier"] = {"use": part, **fields}
        super().set_params(**parameters)
        return self

    def _reading(self) -> Reading:
        given = {
            key: value for key, value in self._options().items() if key in Reading.model_fields
        }
        for key, columns in self._column_lists().items():
            # Settings count columns from 1, and scikit-learn from 0.
            given.setdefault(key, [at + 1 if isinstance(at, int) else at for at in columns])
        return Reading.of(**given)

    def _understand(self, X: Any, y: Any, groups: Any) -> Understood:
        for key, columns in self._column_lists().items():
            if positions := [at for at in columns if isinstance(at, int)]:
                last = len(raw_table_of(X).names) - 1
                if not 0 <= min(positions) <= max(positions) <= last:
                    raise InputError(f"{key}={positions}: X's columns run from 0 to {last}.")
        return super()._understand(X, y, groups)

    def _column_lists(self) -> dict[str, list[Any]]:
        return {key: _listed(getattr(self, key, None)) for key in COLUMN_LISTS}

    def _options(self) -> Mapping[str, Any]:
        if not isinstance(self.options, Mapping | None):
            raise InputError("options has to be a dict of settings, such as {'population': 10}.")
        if self.options and "target" in self.options:
            raise InputError("An estimator has no target setting: pass the labels as y.")
        return self.options or {}

    def _reduce(self, understood: Understood, **own: Any) -> Model:
        """Search, and set `frontier_` and `scaling_`. `own` replaces parameters."""
        given = self.get_params(deep=False) | own
        for key in ("n_jobs", "random_state", "options", *COLUMN_LISTS):
            given.pop(key, None)
        given |= {"workers": self._workers(given["ray"]), "seed": self._seed(), **self._options()}
        if "search" in own and given["search"] != own["search"]:
            raise InputError(f"{type(self).__name__} searches only {own['search']}.")
        settings = Settings.of(**given)
        crew, training = Crew(settings), Training(understood.table, settings)
        with open_runtime(settings.workers, settings.ray) as runtime:
            reduction = Reducer(training, crew, runtime, seconds=settings.time).run()
        self.scaling_ = reduction.model.encoding.scaling
        self.frontier_ = frontier_of(reduction)
        return reduction.model

    def _workers(self, ray: str | None) -> int | None:
        if self.n_jobs is None and ray:
            return None
        if self.n_jobs is not None and not (isinstance(self.n_jobs, Integral) and self.n_jobs):
            raise InputError("n_jobs has to be None, a count, or -1 for one worker for each core.")
        return int(effective_n_jobs(self.n_jobs))

    def _seed(self) -> Any:
        state = self.random_state
        if state is None:  # not from numpy's global generator, which a fit leaves as it was
            state = np.random.default_rng()
        if isinstance(state, np.random.Generator):
            return int(state.integers(2**31))
        if isinstance(state, np.random.RandomState):
            return int(state.randint(2**31 - 1))
        if not isinstance(state, Integral) or int(state) < 0:
            raise InputError("random_state has to be None, a seed from 0 up, or a generator.")
        return int(state)


def _listed(columns: Any) -> list[Any]:
    """Names and positions, from None, one of them, several, or a mask."""
    if columns is None:
        return []
    listed = list(columns) if np.iterable(columns) and not isinstance(columns, str) else [columns]
    if listed and all(isinstance(each, bool | np.bool_) for each in listed):
        listed = np.flatnonzero(listed).tolist()
    return [int(each) if isinstance(each, Integral) else each for each in listed]
