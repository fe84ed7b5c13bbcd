"""What an encoding needs to know about the training rows."""

from dataclasses import dataclass

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.tables.table import Table

QUANTILE_LEVELS = np.linspace(0, 1, 65)


@dataclass(frozen=True, eq=False)
class Summary:
    """Statistics of each column's finite values."""

    counts: Ints
    means: Floats
    deviations: Floats
    quantiles: Floats
    """columns x QUANTILE_LEVELS."""
    category_counts: dict[int, Ints]
    """For each column of categories, how often each category occurs."""


def summarise(table: Table) -> Summary:
    """Summarise a table. The order of its rows makes no difference, even to rounding."""
    ordered = np.array(table.values.T, order="C")
    ordered[np.isinf(ordered)] = np.nan
    ordered.sort(axis=1)
    gaps = np.isnan(ordered)
    counts = len(table) - gaps.sum(axis=1)
    category_counts: dict[int, Ints] = {
        index: np.bincount(
            ordered[index][ordered[index] >= 0].astype(int), minlength=len(column.categories)
        )
        for index, column in enumerate(table.columns)
        if column.kind == "category"
    }
    ordered[gaps] = 0
    divisors = np.maximum(counts, 1)
    ranks = np.rint(np.outer(divisors - 1, QUANTILE_LEVELS)).astype(int)
    quantiles = np.take_along_axis(ordered, ranks, axis=1)
    means = ordered.sum(axis=1) / divisors
    ordered -= means[:, None]
    ordered[gaps] = 0
    deviations = np.sqrt(np.square(ordered, out=ordered).sum(axis=1) / divisors)
    return Summary(counts, means, deviations, quantiles, category_counts)
