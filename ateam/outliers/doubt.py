"""Doubt of a row's label by its nearest rows alone, which is quick enough for every run."""

import numpy as np
from numpy.random import Generator

from ateam.arrays import Bools, Floats, Ints
from ateam.distances import nearest_rows
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import class_quotas, class_rows

NEIGHBOURS = 10
MOST_JUDGES = 20_000
"""At most about so many rows judge the others, so that time grows linearly with the rows."""
MOST_COMPARED_CELLS = 10**11
RARE = 2 * NEIGHBOURS
"""A class of up to so many rows is never thinned or barred."""
FAINT = 0.05
"""A share of the votes that tells no more than none."""
BARRING_DOUBT = 0.7


def looks_mislabelled(table: EncodedTable, seed: int = 0) -> Bools:
    """Rows whose nearest rows support their label far less than is usual in their class.

    Never a row of a rare class, nor more than half of any class.
    """
    rng = np.random.default_rng(seed)
    judges = judges_among(table, np.arange(len(table)), rng)
    places = np.full(len(table), -1)
    places[judges] = np.arange(len(judges))
    found, _ = nearest_rows(table.take(judges), table, NEIGHBOURS, skip=places)
    agrees = (table.labels[judges][found] == table.labels[:, None]) & (found >= 0)
    doubt = doubt_of(table, (agrees * rank_weights(NEIGHBOURS)).sum(axis=1))
    suspect = np.zeros(len(table), bool)
    for rows in class_rows(table):
        if len(rows) > RARE:
            suspect[rows] = doubt[rows] > max(BARRING_DOUBT, float(np.median(doubt[rows])))
    return suspect


def rank_weights(count: int) -> Floats:
    """Votes that fall evenly from the nearest row to the furthest, and sum to 1."""
    return np.arange(count, 0, -1) / (count * (count + 1) / 2)


def doubt_of(table: EncodedTable, own_share: Floats) -> Floats:
    """How far each row's support falls short of its class's mean, from 0 to 1.

    So the rows of a class that is rare, or hard to recognise, are not all suspects.
    """
    usual = np.bincount(table.labels, own_share)[table.labels] / table.class_counts[table.labels]
    doubt: Floats = np.maximum(1 - (own_share + FAINT) / (usual + FAINT), 0)
    return doubt


def judges_among(table: EncodedTable, rows: Ints, rng: Generator) -> Ints:
    """These rows shuffled or, if they are many, a sample that spares rare classes."""
    affordable = MOST_COMPARED_CELLS // (len(table) * table.n_columns)
    quotas = class_quotas(table.take(rows), min(max(affordable, MOST_JUDGES // 10), MOST_JUDGES))
    sample = [rng.permutation(members)[: max(count, RARE)] for members, count in quotas]
    return rng.permutation(rows[np.concatenate(sample)])
