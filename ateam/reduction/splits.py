"""Folds and samples of a table whose rows are already in a random order."""

from typing import NamedTuple

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.tables.strata import dealt, ranks_within
from ateam.tables.table import Table


class Split(NamedTuple):
    train: Ints
    test: Ints


class Sample(NamedTuple):
    rows: Ints
    """Ascending."""
    weights: Floats
    """How many rows each one stands for."""


def shuffled(table: Table, seed: tuple[int, ...]) -> Ints:
    """An order of the rows that depends on the seed and their contents, not on the file's order."""
    return np.random.default_rng(seed).permutation(table.canonical_order())


def splits(table: Table, n_folds: int, enough: int) -> list[Split]:
    """Stratified folds that part no group: as many of them as it takes to test `enough` rows.

    A fold that leaves only one class to train on is left out.
    """
    if table.groups is None:
        fold_of = dealt(table.labels, n_folds)
    else:
        fold_of = _grouped(table.labels, table.groups, n_folds)
    found: list[Split] = []
    for fold in range(n_folds):
        train, test = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        if len(test) and len(train) and np.ptp(table.labels[train]):
            found.append(Split(train, test))
        if sum(len(split.test) for split in found) >= enough:
            break
    return found


def sample(labels: Ints, rows: Ints, size: int) -> Sample:
    """About `size` of `rows` in their classes' shares, but with rare classes whole.

    A larger sample of the same rows holds a smaller one.
    """
    if len(rows) <= size:
        return Sample(rows, np.ones(len(rows)))
    labels = labels[rows]
    counts = np.bincount(labels)
    least = max(size // (4 * len(counts)), 2)
    quotas = np.minimum(counts, np.maximum(-(-counts * size // len(rows)), least))
    taken = ranks_within(labels) < quotas[labels]
    return Sample(rows[taken], (counts / np.maximum(quotas, 1))[labels[taken]])


def _grouped(labels: Ints, groups: Ints, n_folds: int) -> Ints:
    """Deals groups out like rows: by their first row's class, and the largest first."""
    _, first, group_of, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    fold_of = np.empty(len(first), int)
    fold_of[np.lexsort((first, -sizes, labels[first]))] = np.arange(len(first)) % n_folds
    return fold_of[group_of]
