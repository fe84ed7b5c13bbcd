"""A quick filter that ranks columns, to guide the search among many."""

from math import isqrt
from weakref import WeakKeyDictionary

import numpy as np

from ateam.arrays import Ints
from ateam.tables.encoded import EncodedTable

MOST_ROWS = 2000
CELLS_AT_ONCE = 2**17
_RANKED: WeakKeyDictionary[EncodedTable, Ints] = WeakKeyDictionary()
"""The rungs of a ladder share their tables."""


def rank_columns(table: EncodedTable) -> Ints:
    """All columns, by how far a histogram of each tells the classes apart beyond chance."""
    if table not in _RANKED:
        _RANKED[table] = _rank(table)
    return _RANKED[table]


def _rank(table: EncodedTable) -> Ints:
    if len(table) > MOST_ROWS:
        table = table.take(slice(None, None, -(-len(table) // MOST_ROWS)))
    n_bins = min(max(isqrt(len(table) // 8), 3), 16)
    step = max(1, CELLS_AT_ONCE // max(len(table), n_bins * table.n_classes))
    scores = []
    for start in range(0, table.n_columns, step):
        values = table.scaled[start : start + step]
        # Bins between the outer deciles, so that a long tail does not crowd the rest into one.
        tenth = len(table) // 10
        ordered = np.sort(values, axis=1)
        low, high = ordered[:, [tenth]], ordered[:, [-1 - tenth]]
        numbers = np.ceil((values - low) * ((n_bins - 2) / np.maximum(high - low, 1e-6)))
        is_category = table.n_categories[start : start + step, None] > 0
        bins = np.where(is_category, values, numbers).clip(0, n_bins - 1).astype(int)
        cells = (np.arange(len(bins))[:, None] * n_bins + bins) * table.n_classes + table.labels
        counts = np.bincount(cells.ravel(), minlength=len(bins) * n_bins * table.n_classes)
        counts = counts.reshape(len(bins), n_bins, table.n_classes)
        # The chance that another row of a row's bin shares its class.
        pairs, others = (counts * (counts - 1)).sum(axis=2), counts.sum(axis=2) - 1
        scores.append((pairs * 1024 // np.maximum(others, 1)).sum(axis=1))
    return np.argsort(-np.concatenate(scores), kind="stable")


def favouring_the_first(ranked: Ints, rng: np.random.Generator) -> Ints:
    """Ranked columns in a random order, in which the well ranked tend to come early."""
    return ranked[np.argsort(rng.random(len(ranked)) * np.arange(8, 8 + len(ranked)))]
