"""Distances and votes, as the rivals need them."""

import numpy as np

from ateam.arrays import Ints
from ateam.distances import measure, nearest_rows
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import class_rows


def distances_from(table: EncodedTable, row: int) -> Ints:
    """The squared distance from one row to every row."""
    measured = np.empty(len(table), np.int32)
    measure(*table.grid, np.arange(table.n_columns), table.points[row], measured)
    return measured


def enemy_distances(table: EncodedTable) -> Ints:
    """Each row's squared distance to the nearest row of another class."""
    distances = np.empty(len(table), np.int32)
    for rows in class_rows(table):
        enemies = table.take(np.flatnonzero(table.labels != table.labels[rows[0]]))
        distances[rows] = nearest_rows(enemies, table.take(rows))[1][:, 0]
    return distances


def nearest_kept(table: EncodedTable, kept: Ints, queries: Ints, count: int = 1) -> Ints:
    """For each of the rows `queries`, its nearest `kept` rows other than itself; -1 if too few."""
    places = np.full(len(table), -1)
    places[kept] = np.arange(len(kept))
    found, _ = nearest_rows(table.take(kept), table.take(queries), count, skip=places[queries])
    return np.append(kept, -1)[found]


def majority(labels: Ints, neighbours: Ints) -> Ints:
    """The commonest label in each row of `neighbours`, the nearer on a tie; -1 if it has none."""
    votes = np.where(neighbours >= 0, labels[neighbours], -1)
    support = (votes[:, :, None] == votes[:, None, :]).sum(axis=2) * (votes >= 0)
    winners: Ints = votes[np.arange(len(votes)), support.argmax(axis=1)]
    return winners
