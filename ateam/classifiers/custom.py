"""Any scikit-learn-compatible classifier."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from ateam.classifiers import presets
from ateam.classifiers.base import Classifier
from ateam.classifiers.describing import Indescribable, describe
from ateam.classifiers.neighbours import Neighbours
from ateam.classifiers.scikit import Estimated, parameters_of
from ateam.classifiers.trees import Forest, Tree
from ateam.settings import Scaling

LOOKALIKES: dict[str, type[Classifier]] = {
    "Forest": Forest,
    "ExtraTrees": Forest,
    "Tree": Tree,
    "AdaBoost": presets.AdaBoost,
    "XGB": presets.XgBoost,
    "LGBM": presets.XgBoost,
    "Boost": presets.GradientBoosting,
    "Bagging": Forest,
    "MLP": presets.Mlp,
    "Linear": presets.Logistic,
    "Logistic": presets.Logistic,
    "Ridge": presets.Logistic,
    "SGD": presets.Logistic,
    "Perceptron": presets.Logistic,
    "SVC": presets.Svm,
    "Neighbors": Neighbours,
    "NB": presets.NaiveBayes,
    "Centroid": presets.NaiveBayes,
    "Discriminant": presets.NaiveBayes,
}
"""By a word in a class's name, the preset whose speed and scalings are the best guess for it."""
UNKNOWN = Forest(n_estimators=20, criterion="gini")
WRAPPING_WORK = 500_000


class Custom(Estimated):
    """A user's own estimator, which is copied for each fit."""

    estimator: Any

    @property
    def name(self) -> str:  # type: ignore[override]
        return type(self.estimator).__name__

    @property
    def scalings(self) -> tuple[Scaling, ...]:  # type: ignore[override]
        lookalike = _lookalike(self.estimator)
        return lookalike.scalings if lookalike else Classifier.scalings

    def build(self) -> Any:
        from sklearn.base import clone

        return clone(self.estimator, safe=False)

    def spec(self) -> Any:
        try:
            return describe(self.estimator)
        except Indescribable:
            return None

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        """What the estimators in it would take as presets; as a small forest if none is known."""
        size = n_rows, n_features, n_classes, n_queries
        return sum(n_fits * (WRAPPING_WORK + part.work(*size)) for n_fits, part in self._parts)

    @cached_property
    def _parts(self) -> list[tuple[int, Classifier]]:
        return _parts_of(self.estimator)


def _parts_of(estimator: Any) -> list[tuple[int, Classifier]]:
    """The presets that one fit amounts to, each with how often it is fitted."""
    own = {key: value for key, value in parameters_of(estimator).items() if "__" not in key}
    parts = [part for each in own.values() if hasattr(each, "predict") for part in _parts_of(each)]
    if not parts:
        return [(1, _lookalike(estimator) or UNKNOWN)]
    repeats = own.get("n_estimators") or 1
    if "cv" in own:
        repeats *= 1 + (own["cv"] if isinstance(own["cv"], int) else 5)
    if "param_grid" in own:
        from sklearn.model_selection import ParameterGrid

        repeats *= len(ParameterGrid(own["param_grid"]))
    if "param_distributions" in own:
        repeats *= own.get("n_iter", 10)
    return [(repeats * n_fits, part) for n_fits, part in parts]


def _lookalike(estimator: Any) -> Classifier | None:
    name = type(estimator).__name__
    preset = next((LOOKALIKES[word] for word in LOOKALIKES if word in name), None)
    if preset is None:
        return None
    given = parameters_of(estimator)
    given.setdefault("n_estimators", given.get("max_iter"))
    given["criterion"] = "gini"  # which times a tree as scikit-learn's
    fields = {key: given[key] for key in preset.model_fields if key in given}
    with suppress(ValidationError):
        return preset(**fields)
    return preset(**{key: fields[key] for key in fields.keys() & {"criterion"}})
