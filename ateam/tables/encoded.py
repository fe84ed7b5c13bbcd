"""An encoded table, in the two forms that classifiers need."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.tables.blocks import column_blocks

MOST_INDICATORS = 64
"""A column's rarer categories than the commonest so many get no one-hot feature."""


class Grid(NamedTuple):
    """Rows as points with integer coordinates, so that distances are exact on any processor."""

    cells: Ints
    """int16, columns x rows."""
    mismatch: Ints
    """int32, for each column: the squared distance between two categories, or 0 for numbers."""


@dataclass(frozen=True, eq=False)
class EncodedTable:
    """Scaled values and labels. Column j here is column j of the Table."""

    scaled: Floats
    """float32, columns x rows: numbers in [0, 1], and categories' ranks."""
    n_categories: Ints
    """For each column; 0 for numbers."""
    labels: Ints
    n_classes: int
    levels: int
    span: float
    """How many of the scaling's own units (ranges, or standard deviations) [0, 1] stands for."""
    classes: tuple[Any, ...] = ()
    """What the user calls each class, if the rows are labelled."""

    def __len__(self) -> int:
        return len(self.labels)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def n_columns(self) -> int:
        return len(self.scaled)

    def take(self, rows: Ints | slice) -> Self:
        """These rows, in this order."""
        return replace(self, scaled=self.scaled[:, rows], labels=self.labels[rows])

    def take_columns(self, columns: Ints) -> Self:
        """These columns, in this order."""
        return replace(self, scaled=self.scaled[columns], n_categories=self.n_categories[columns])

    @cached_property
    def class_counts(self) -> Ints:
        return np.bincount(self.labels, minlength=self.n_classes)

    @cached_property
    def grid(self) -> Grid:
        """The form for distances. Two categories lie as far apart as a 0 and a 1 in a column."""
        is_category = self.n_categories > 0
        steps = np.where(is_category, 1, self.levels).astype(np.float32)
        cells = np.empty(self.scaled.shape, np.int16)
        for part in column_blocks(self.n_columns, len(self)):
            cells[part] = np.rint(self.scaled[part] * steps[part, None])
        apart = max(1, int(min(self.levels, 2 * self.levels // self.span)))
        return Grid(cells, (is_category * apart**2).astype(np.int32))

    @cached_property
    def points(self) -> Ints:
        """The grid's cells as rows x columns."""
        return np.ascontiguousarray(self.grid.cells.T)

    @cached_property
    def feature_columns(self) -> Ints:
        """For each of `features`, the column that it comes from."""
        widths = np.clip(self.n_categories, 1, MOST_INDICATORS)
        return np.repeat(np.arange(self.n_columns), widths)

    @cached_property
    def features(self) -> Floats:
        """The form for scikit-learn: float32, rows x features, with categories one-hot."""
        source = self.feature_columns
        features = np.ascontiguousarray(self.scaled[source].T)
        is_indicator = self.n_categories[source] > 0
        rank = np.arange(len(source)) - np.searchsorted(source, source)
        features[:, is_indicator] = features[:, is_indicator] == rank[is_indicator]
        if self.span != 1:
            features[:, ~is_indicator] = (features[:, ~is_indicator] - 0.5) * self.span
        return features
