"""What an encoding needs to know about the training rows."""

from collections.abc import Sequence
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


def merged(parts: Sequence[Summary]) -> Summary:
    """The whole table's. Exact, but that inner quantiles are off by about one step at most."""
    counts = np.array([part.counts for part in parts])
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    means = np.array([part.means for part in parts])
    mean = (shares * means).sum(axis=0)
    squares = np.array([part.deviations for part in parts]) ** 2 + (means - mean) ** 2
    quantiles = np.stack([part.quantiles for part in parts], axis=1)
    return Summary(
        counts=counts.sum(axis=0),
        means=mean,
        deviations=np.sqrt((shares * squares).sum(axis=0)),
        quantiles=np.array([*map(_merged_quantiles, quantiles, counts.T)]),
        category_counts={
            column: np.sum([part.category_counts[column] for part in parts], axis=0)
            for column in parts[0].category_counts
        },
    )


def _merged_quantiles(quantiles: Floats, counts: Ints) -> Floats:
    """Each of a part's quantiles stands for the values that lie nearest to it in rank."""
    if not counts.any():
        return np.zeros(len(QUANTILE_LEVELS))
    weights = np.outer(counts[counts > 0], np.r_[1, np.full(len(QUANTILE_LEVELS) - 2, 2), 1])
    values = quantiles[counts > 0].ravel()
    order = np.argsort(values, kind="stable")
    ranks = np.cumsum(weights.ravel()[order])
    return np.asarray(values[order][np.searchsorted(ranks, QUANTILE_LEVELS * ranks[-1])])
