"""Classifiers that a scikit-learn-compatible estimator carries out."""

import json
import threading
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from pydantic import ConfigDict

from ateam.arrays import Floats, Ints
from ateam.classifiers.base import Classifier, Fitted, blaming, one_hot
from ateam.classifiers.quiet import quietly
from ateam.errors import InputError, suggestion
from ateam.plugins import import_object
from ateam.tables.encoded import EncodedTable

_ONE_GENERATOR = threading.RLock()
"""libsvm and liblinear each draw from one generator for the whole process."""


class Estimated(Classifier):
    """Trains a fresh estimator on the table's features and class codes."""

    @abstractmethod
    def build(self) -> Any:
        """An unfitted estimator."""

    def check(self) -> None:
        estimator = self.build()
        try:
            # Fits skip this check, which scikit-learn offers under no public name.
            for part in [estimator, *parameters_of(estimator).values()]:
                if hasattr(part, "_parameter_constraints") and not isinstance(part, type):
                    with quietly():
                        part._validate_params()
        except ValueError as error:
            raise InputError(f"The classifier {self.name}: {error}") from None

    def train(self, table: EncodedTable, seed: int) -> Fitted:
        classes, codes = np.unique(table.labels, return_inverse=True)
        estimator = self.build()
        parameters = parameters_of(estimator)
        with _unchecked(), _ONE_GENERATOR if _shares_generator(parameters) else nullcontext():
            if tamed := _tamed(parameters, seed) | _coded_weights(parameters, table, classes):
                estimator.set_params(**tamed)
            estimator.fit(_features(table), codes)
        return FittedEstimator(estimator, classes, table.n_classes)


class Preset(Estimated):
    """Fields are the estimator's parameters. Any other of them may be given, as a plain value."""

    model_config = ConfigDict(extra="allow")

    path: ClassVar[str]
    """The estimator's class."""

    def build(self) -> Any:
        return import_object(self.path)(**self.model_dump())

    def check(self) -> None:
        known = import_object(self.path)().get_params(deep=False)
        for key, value in (self.model_extra or {}).items():
            if key not in known:
                hint = suggestion(key, known)
                raise InputError(f"The classifier {self.name}: there is no setting {key!r}. {hint}")
            by_label = key == "class_weight" and isinstance(value, dict)
            if not _is_plain(list(value.values()) if by_label else value):
                raise InputError(
                    f"The classifier {self.name}: {key} must be a plain value. "
                    f"To give it {value!r}, use {self.path} in place of the preset."
                )
        super().check()


@dataclass(frozen=True)
class FittedEstimator(Fitted):
    estimator: Any
    classes: Ints
    """The codes of the classes that it saw; the estimator knows them by their positions here."""
    n_classes: int

    def predict(self, table: EncodedTable) -> Ints:
        if not len(table):
            return self.classes[:0]
        answers = self._ask("predict", table).reshape(len(table))
        if not np.isin(answers, np.arange(len(self.classes))).all():
            name = type(self.estimator).__name__
            raise InputError(f"{name} answers with values that are no class: is it a classifier?")
        return np.asarray(self.classes[answers.astype(int)])

    def predict_proba(self, table: EncodedTable) -> Floats:
        if not len(table) or not hasattr(self.estimator, "predict_proba"):
            return self._from_margins(table)
        shares = np.zeros((len(table), self.n_classes))
        shares[:, self.classes] = self._ask("predict_proba", table)
        if not np.isfinite(shares).all():  # as from naive Bayes on rows that are all alike
            return self._from_margins(table)
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def _from_margins(self, table: EncodedTable) -> Floats:
        """A softmax of the decision function, or else certainty of the answer."""
        answers = self.predict(table)
        shares = one_hot(answers, self.n_classes)
        if not len(table) or not hasattr(self.estimator, "decision_function"):
            return shares
        margins = self._ask("decision_function", table).astype(float)
        if margins.ndim == 1:
            margins = np.c_[-margins, margins]
        one_against_one = getattr(self.estimator, "decision_function_shape", "") == "ovo"
        if margins.shape[1] != len(self.classes) or (one_against_one and len(self.classes) > 2):
            return shares
        shares[:, self.classes] = np.exp(margins - margins.max(axis=1, keepdims=True))
        # Where votes tie, the answer need not have the widest margin.
        shares[np.arange(len(table)), answers] = 1 + 1e-9
        return np.asarray(shares / shares.sum(axis=1, keepdims=True))

    def _ask(self, method: str, table: EncodedTable) -> np.ndarray:
        with _unchecked(), blaming(f"{type(self.estimator).__name__} cannot answer"):
            return np.asarray(getattr(self.estimator, method)(_features(table)))


@contextmanager
def _unchecked() -> Iterator[None]:
    """Encoded values are finite, and parameters were checked once."""
    from sklearn import config_context

    with quietly(), config_context(assume_finite=True, skip_parameter_validation=True):
        yield


def _features(table: EncodedTable) -> Floats:
    """A copy, since an estimator may write to what it is given."""
    return table.features.astype(np.float64)


def parameters_of(estimator: Any) -> dict[str, Any]:
    return dict(estimator.get_params()) if hasattr(estimator, "get_params") else {}


def _tamed(parameters: dict[str, Any], seed: int) -> dict[str, int]:
    """The parameters to set for a seeded fit on one thread."""
    tamed = {}
    for key, value in parameters.items():
        if key.endswith("random_state") and value is None:
            tamed[key] = seed % 2**31
        elif key.endswith("n_jobs") and value not in (None, 1):
            tamed[key] = 1
    return tamed


def _coded_weights(parameters: dict[str, Any], table: EncodedTable, seen: Ints) -> dict[str, Any]:
    """Each `class_weight` by the estimator's codes in place of the user's labels."""
    coded = {}
    for key, weights in parameters.items():
        if key.endswith("class_weight") and isinstance(weights, dict):
            # JSON turns a key into text.
            codes = {
                name: at for at, label in enumerate(table.classes) for name in (label, str(label))
            }
            if unknown := [label for label in weights if label not in codes]:
                raise ValueError(f"{key} names {unknown[0]!r}, which is no class of this table.")
            by_code = {codes[label]: weight for label, weight in weights.items()}
            coded[key] = {at: by_code.get(code, 1.0) for at, code in enumerate(seen.tolist())}
    return coded


def _shares_generator(parameters: dict[str, Any]) -> bool:
    """Any fit by those libraries seeds the generator anew, even one that draws nothing."""
    return any(
        key.endswith("shrinking") or (key.endswith("dual") and parameters.get("solver") != "lbfgs")
        for key in parameters
    )


def _is_plain(value: Any) -> bool:
    try:
        return bool(json.loads(json.dumps(value, allow_nan=False)) == value)
    except (TypeError, ValueError):
        return False
