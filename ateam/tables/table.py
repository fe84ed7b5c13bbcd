"""A labelled table as numbers, before any scaling."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from ateam.arrays import Floats, Ints

LARGEST_VALUE = 1e100
"""Finite values are clipped to this size, so that sums of their squares stay finite."""


@dataclass(frozen=True)
class Column:
    """One of the user's columns. It is kept or dropped whole, however it is encoded."""

    name: str
    position: int
    """0-based, among the source's columns other than the target."""
    kind: Literal["number", "date", "category"] = "number"
    categories: tuple[str, ...] = ()
    """Sorted. A category's value in `Table.values` is its index here, and an unseen one's is -1."""
    required: bool = False
    """Whether the user asked to keep it."""
    decimal: str = "."
    """The decimal mark, for new values such as 1,234 that leave it open."""
    unit: str = ""
    """What may stand beside a number, such as kg or $."""
    day_first: bool | None = None
    """How to read a new date such as 01/02/2024, if the training rows showed that."""
    has_stray_words: bool = False
    """Whether texts that are no number or date were read as gaps, as new ones then are."""


@dataclass(frozen=True, eq=False)
class Table:
    """The usable rows and columns of a source."""

    values: Floats
    """float64, rows x columns. A gap is NaN; infinities stay."""
    labels: Ints
    """int32 indices into `classes`."""
    columns: tuple[Column, ...]
    classes: NDArray[Any]
    """The labels as the user gave them, sorted."""
    positions: Ints
    """Each row's 0-based position among the source's data rows."""
    groups: Ints | None = None
    """Rows with equal values stay on one side of every split."""

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Ints) -> Self:
        """These rows, in this order. Classes and categories keep their numbers."""
        return replace(
            self,
            values=self.values[rows],
            labels=self.labels[rows],
            positions=self.positions[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def take_columns(self, columns: Ints) -> Self:
        """These columns, in this order."""
        kept = tuple(self.columns[column] for column in columns)
        return replace(self, values=self.values[:, columns], columns=kept)

    def part(self, rows: Ints, columns: Ints) -> Self:
        """These rows of these columns, by way of the smaller copy."""
        if np.array_equal(columns, np.arange(len(self.columns))):
            return self.take(rows)
        if len(columns) * len(self) < len(rows) * len(self.columns):
            return self.take_columns(columns).take(rows)
        return self.take(rows).take_columns(columns)

    def canonical_order(self) -> Ints:
        """An order of the rows that looks random and depends on their contents alone."""
        return np.argsort(self.row_keys(), kind="stable")

    def row_keys(self) -> Ints:
        """A 64-bit hash of each row's values and label."""
        odd = np.uint64(0x9E3779B97F4A7C15)
        salts = np.arange(1, 2 * len(self.columns), 2, dtype=np.uint64) * odd
        keys = self.labels.astype(np.uint64)
        step = max(1, 2**18 // len(self.columns))
        for start in range(0, len(self), step):
            # Adding zero and replacing gaps gives equal values equal bits.
            block = self.values[start : start + step] + 0.0
            block[np.isnan(block)] = np.finfo(float).max
            bits = block.view(np.uint64)
            bits = (bits ^ bits >> np.uint64(32)) * salts
            keys[start : start + step] += ((bits ^ bits >> np.uint64(29)) * odd).sum(axis=1)
        return keys * odd
