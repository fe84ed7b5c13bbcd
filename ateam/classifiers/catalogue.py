"""The presets by name, and the classifier that a setting asks for."""

from collections.abc import Mapping
from typing import Any

from ateam.classifiers import presets
from ateam.classifiers.base import Classifier
from ateam.classifiers.custom import Custom
from ateam.classifiers.describing import rebuild
from ateam.classifiers.hopfield import Hopfield
from ateam.classifiers.neighbours import Neighbours, OneNeighbour
from ateam.classifiers.rbf import Rbf
from ateam.classifiers.stacking import Stacking
from ateam.classifiers.trees import Forest, Tree
from ateam.errors import InputError
from ateam.plugins import by_name, import_object, is_import_path, resolve, split_spec
from ateam.settings import Spec

PRESETS: dict[str, type[Classifier]] = by_name(
    OneNeighbour,
    Neighbours,
    Tree,
    Forest,
    presets.Logistic,
    presets.Svm,
    presets.NaiveBayes,
    presets.AdaBoost,
    presets.GradientBoosting,
    presets.XgBoost,
    presets.Mlp,
    Stacking,
    Rbf,
    Hopfield,
)


def classifier_from(spec: Spec) -> Classifier:
    """The classifier that a preset's name, an import path, a class or an estimator stands for.

    Any of them may stand in `{use: ..., parameter: value}`.
    """
    part, parameters = split_spec(spec)
    if isinstance(part, Classifier) and not parameters:
        return part
    if is_import_path(part):
        part = import_object(part)
    classifier: Classifier
    if isinstance(part, str) or (isinstance(part, type) and issubclass(part, Classifier)):
        classifier = resolve({"use": part, **parameters}, PRESETS, "train", "classifier")
    else:
        classifier = Custom(estimator=_estimator(part, parameters))
    classifier.check()
    return classifier


def names_code(spec: Spec) -> bool:
    """Whether building a stored spec would import or run code that it names.

    A preset never does: its parameters stay plain values, whatever they look like.
    """
    part = spec.get("use") if isinstance(spec, Mapping) else spec
    return part is not None and not (isinstance(part, str) and part in PRESETS)


def _estimator(part: Any, parameters: dict[str, Any]) -> Any:
    for method in ("fit", "predict"):
        if not hasattr(part, method):
            raise InputError(f"{part!r} is no classifier: it has no `{method}` method.")
    estimator = rebuild({"use": part, **parameters})
    from sklearn.base import ClusterMixin, RegressorMixin

    if isinstance(estimator, RegressorMixin | ClusterMixin):
        raise InputError(f"{type(estimator).__name__} is no classifier: it predicts no classes.")
    return estimator
