"""The summary of a whole table, from the summaries of its parts."""

from collections.abc import Sequence

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.tables.summary import QUANTILE_LEVELS, Summary


def merged(parts: Sequence[Summary]) -> Summary:
    """Exact, but for the inner quantiles, which are off by about one of their steps at most."""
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
