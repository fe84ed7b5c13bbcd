"""Small generated tables for tests."""

import numpy as np

from ateam.tables.encoding import Encoding
from ateam.tables.table import Column, Table


def table_of(values, labels, categorical=()):
    """A Table of these numbers; the `categorical` columns hold codes from 0 up."""
    values = np.array(values, float)
    classes, codes = np.unique(labels, return_inverse=True)
    columns = tuple(
        Column(f"x{at}", at, "category", tuple(map(str, range(int(np.nanmax(values[:, at])) + 1))))
        if at in categorical
        else Column(f"x{at}", at)
        for at in range(values.shape[1])
    )
    return Table(values, codes.astype(np.int32), columns, classes, np.arange(len(values)))


def encoded(values, labels, categorical=(), scaling="min-max"):
    table = table_of(values, labels, categorical)
    return Encoding.fit(table, scaling).encode(table)


def blobs(rows=120, noise_columns=3, classes=3, spread=0.6, seed=0):
    """Values and labels: the first two columns tell the classes apart, the others are noise."""
    rng = np.random.default_rng(seed)
    labels = np.arange(rows) % classes
    angles = 2 * np.pi * labels / classes + 0.7
    signal = 2 * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(0, spread, (rows, 2))
    return np.c_[signal, rng.normal(size=(rows, noise_columns))], labels
