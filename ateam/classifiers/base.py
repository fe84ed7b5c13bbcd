"""What every classifier offers, before and after its fit."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.errors import InputError, raise_if_fatal
from ateam.plugins import Plugin
from ateam.settings import Scaling
from ateam.tables.encoded import EncodedTable


class ClassifierError(InputError):
    """A classifier raised, perhaps only because it was given too few rows."""


class Fitted(ABC):
    """A trained classifier. It is asked about tables with the columns that it was trained on."""

    @abstractmethod
    def predict_proba(self, table: EncodedTable) -> Floats:
        """Rows x classes. A class that was missing from training gets 0."""

    def predict(self, table: EncodedTable) -> Ints:
        """Each row's class code."""
        return np.asarray(self.predict_proba(table).argmax(axis=1))

    def used_columns(self) -> Ints | None:
        """Columns, perhaps repeated, that alone would train the same classifier, if known."""
        return None


class Classifier(Plugin):
    """A kind of classifier and its parameters. Fits are seeded, silent and on one thread."""

    is_nearest: ClassVar[bool] = False
    """Whether the nearest-neighbour evaluator scores it."""
    scalings: ClassVar[tuple[Scaling, ...]] = ("standard", "quantile")
    """The scalings worth trying, best guess first."""

    @property
    def takes_categories(self) -> bool:
        """Whether a column of categories is one feature to it, rather than one for each."""
        return False

    @abstractmethod
    def train(self, table: EncodedTable, seed: int) -> Fitted:
        """`fit` with no check of the parameters, and with errors as they are raised."""

    @abstractmethod
    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        """Ticks for one fit and `n_queries` answers, by rule."""

    def check(self) -> None:
        """Raise an InputError if a parameter is wrong or a library is missing."""
        return

    def fit(self, table: EncodedTable, seed: int = 0) -> Fitted:
        """Train on all of `table`."""
        self.check()
        with blaming(f"{self.name} cannot be fitted on {len(table)} rows"):
            return self.train(table, seed)

    def spec(self) -> Any:
        """JSON from which `classifier_from` builds the same classifier, or None."""
        parameters = self.model_dump(mode="json")
        return {"use": self.name, **parameters} if parameters else self.name


@contextmanager
def blaming(failure: str) -> Iterator[None]:
    """Report whatever a classifier raises as bad input, with its own message."""
    try:
        yield
    except Exception as error:
        raise_if_fatal(error)
        cause = f"{type(error).__name__}: {error}"
        raise ClassifierError(f"The classifier {failure}: {cause}") from error


def one_hot(labels: Ints, n_classes: int) -> Floats:
    """Rows x classes, with a 1 for each row's class."""
    marked = np.zeros((len(labels), n_classes))
    marked[np.arange(len(labels)), labels] = 1
    return marked


def softmax(outputs: Floats) -> Floats:
    """Each row as shares that sum to 1."""
    powers = np.exp(outputs - outputs.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def blocks(n_rows: int, width: int) -> list[slice]:
    """Runs of rows whose `width` numbers each fit in the processor's cache together."""
    step = max(2**17 // width, 16)
    return [slice(start, start + step) for start in range(0, n_rows, step)]
