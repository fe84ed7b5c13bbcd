"""A choice of rows and columns, and one with its cost."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ateam.arrays import Ints


class Selection:
    """Rows and columns of a table, ascending and without repeats. Immutable and hashable."""

    __slots__ = ("_columns", "_rows")

    def __init__(self, rows: ArrayLike, columns: ArrayLike) -> None:
        self._rows = _packed(rows)
        self._columns = _packed(columns)

    @property
    def rows(self) -> Ints:
        return np.frombuffer(self._rows, np.int32)

    @property
    def columns(self) -> Ints:
        return np.frombuffer(self._columns, np.int32)

    @property
    def cells(self) -> int:
        return len(self.rows) * len(self.columns)

    @property
    def key(self) -> tuple[bytes, bytes]:
        """Equal for equal selections, and orders them the same way in every process."""
        return self._rows, self._columns

    def __eq__(self, other: Any) -> bool:
        return isinstance(other, Selection) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Selection(rows={self.rows.tolist()}, columns={self.columns.tolist()})"


def _packed(positions: ArrayLike) -> bytes:
    ordered = np.array(positions, np.int32).ravel()
    ordered.sort()
    if np.count_nonzero(ordered[1:] == ordered[:-1]):
        ordered = np.unique(ordered)
    return ordered.tobytes()


class Solution(NamedTuple):
    """A selection and its cost. Costs compare only under one objective."""

    selection: Selection
    cost: float
