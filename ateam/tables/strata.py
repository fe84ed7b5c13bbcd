"""Rows by class: each one's place in its class, even folds, and a class's share of a size."""

from collections.abc import Iterator

import numpy as np

from ateam.arrays import Ints
from ateam.settings import count_of
from ateam.tables.encoded import EncodedTable


def ranks_within(groups: Ints) -> Ints:
    """For each item, how many earlier items are in its group."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty(len(groups), int)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def dealt(labels: Ints, n_folds: int) -> Ints:
    """Each row's fold, when the rows of each class are dealt out in turn."""
    folds = np.empty(len(labels), int)
    folds[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % n_folds
    return folds


def class_rows(table: EncodedTable) -> list[Ints]:
    """The rows of each class that has any."""
    by_class = np.split(np.argsort(table.labels, kind="stable"), np.cumsum(table.class_counts))
    return [rows for rows in by_class if len(rows)]


def class_quotas(table: EncodedTable, size: float) -> Iterator[tuple[Ints, int]]:
    """Each class's rows and its part of `size`: in proportion, but at least one."""
    classes = class_rows(table)
    counts = np.array([len(rows) for rows in classes])
    total = max(count_of(size, len(table)), len(classes))
    due = counts * total / len(table)
    quotas = np.maximum(due.astype(int), 1)
    while excess := quotas.sum() - total:
        if excess > 0:
            quotas[np.where(quotas > 1, quotas - due, -np.inf).argmax()] -= 1
        else:
            quotas[(due - quotas).argmax()] += 1
    return zip(classes, quotas.tolist(), strict=True)
