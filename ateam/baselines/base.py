"""What every rival is: a way to choose rows, or a way to choose columns."""

from abc import abstractmethod

from numpy.random import Generator

from ateam.arrays import Ints
from ateam.plugins import Plugin
from ateam.tables.encoded import EncodedTable


class RowMethod(Plugin):
    """Chooses rows."""

    @abstractmethod
    def select_rows(self, table: EncodedTable, rng: Generator) -> Ints:
        """The rows to keep, ascending; at least one."""


class ColumnMethod(Plugin):
    """Chooses columns."""

    @abstractmethod
    def select_columns(self, table: EncodedTable, rng: Generator) -> Ints:
        """The columns to keep, ascending; at least one."""
