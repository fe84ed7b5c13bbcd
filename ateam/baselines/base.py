"""What every rival is: a way to choose rows, or a way to choose columns."""

from abc import abstractmethod

import numpy as np
from numpy.random import Generator

from ateam.arrays import Ints
from ateam.plugins import Plugin
from ateam.tables.encoded import EncodedTable


class RowMethod(Plugin):
    """Chooses rows."""

    @abstractmethod
    def select_rows(self, table: EncodedTable, rng: Generator) -> Ints:
        """The rows to keep, ascending; at least one."""


class ShuffledRowMethod(RowMethod):
    """A method whose answer depends on the order of the rows, and so gets them shuffled."""

    def select_rows(self, table: EncodedTable, rng: Generator) -> Ints:
        order = rng.permutation(len(table))
        shuffled = table.take(order)
        kept = self.select_in_order(shuffled, rng)
        if not len(kept):
            kept = np.unique(shuffled.labels, return_index=True)[1]
        return np.sort(order[kept])

    @abstractmethod
    def select_in_order(self, table: EncodedTable, rng: Generator) -> Ints:
        """The rows to keep. If there are none, the first of each class stands in."""


class ColumnMethod(Plugin):
    """Chooses columns."""

    @abstractmethod
    def select_columns(self, table: EncodedTable, rng: Generator) -> Ints:
        """The columns to keep, ascending; at least one."""
