"""A classifier trained on a selection, with the encoding that the selection was found under."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.classifiers import Classifier, Fitted
from ateam.memory.selection import Selection
from ateam.reduction.training import Training
from ateam.settings import Scaling
from ateam.tables.encoded import EncodedTable
from ateam.tables.encoding import Encoding
from ateam.tables.table import Table


@dataclass(frozen=True, eq=False)
class Model:
    """All that prediction needs. The classifier is trained when it is first asked."""

    kept: Table
    """The kept rows and columns, in the order of training, on which ties depend."""
    encoding: Encoding
    """Of the kept columns."""
    classifier: Classifier
    seed: int

    @classmethod
    def of(
        cls, training: Training, selection: Selection, scaling: Scaling, classifier: Classifier
    ) -> Self:
        kept = training.table.part(selection.rows, selection.columns)
        encoding = training.encoding(scaling).take_columns(selection.columns)
        return cls(kept, encoding, classifier, training.settings.seed)

    @property
    def rows(self) -> Ints:
        """Ascending positions among the source's rows."""
        return np.sort(self.kept.positions)

    @property
    def columns(self) -> Ints:
        """Ascending positions among the source's columns other than the target."""
        return np.array([column.position for column in self.kept.columns])

    @cached_property
    def fitted(self) -> Fitted:
        return self.classifier.fit(self.encoding.encode(self.kept), self.seed)

    def predict(self, values: Floats) -> Ints:
        """Indices into `kept.classes`, for rows that hold the kept columns' values."""
        return self.fitted.predict(self.encoding.encode_values(values))

    def predict_proba(self, values: Floats) -> Floats:
        return self.fitted.predict_proba(self.encoding.encode_values(values))

    def encode(self, table: Table, rows: Ints | None = None) -> EncodedTable:
        """Labelled rows of the table that the selection was made from, as the model sees them."""
        positions = [column.position for column in table.columns]
        columns = np.searchsorted(positions, self.columns)
        asked = table.take_columns(columns) if rows is None else table.part(rows, columns)
        return self.encoding.encode(asked)
