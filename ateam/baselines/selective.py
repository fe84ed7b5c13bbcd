"""The selective nearest neighbour rule, solved as the set cover that it is."""

import heapq

import numpy as np
from numpy.random import Generator

from ateam.arrays import Ints
from ateam.baselines.base import ShuffledRowMethod
from ateam.baselines.neighbours import distances_from, enemy_distances
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import class_rows

LARGEST_EXACT_CLASS = 500
MOST_BRANCHES = 200


class SNN(ShuffledRowMethod):
    """The fewest rows such that every row is nearer to one of them than to any of another class.

    Ritter, Woodruff, Lowry and Isenhour (1975). The problem is NP-hard: branch and bound solves
    it for a class of up to 500 rows, and a larger class gets a greedy cover.
    """

    name = "snn"

    def select_in_order(self, table: EncodedTable, rng: Generator) -> Ints:
        # A row that lies on one of another class still needs a cover: itself or its equal.
        reach = np.maximum(enemy_distances(table), 1)
        kept = []
        for rows in class_rows(table):
            cover = _least_cover if len(rows) <= LARGEST_EXACT_CLASS else _greedy_cover
            kept.append(rows[cover(table.take(rows), reach[rows])])
        return np.concatenate(kept)


def _least_cover(members: EncodedTable, reach: Ints) -> Ints:
    from scipy.optimize import Bounds, LinearConstraint, milp

    covers = np.array([distances_from(members, row) < reach for row in range(len(members))])
    ones = np.ones(len(members), int)
    solved = milp(
        ones,
        constraints=LinearConstraint(np.unique(covers.T, axis=0).astype(float), lb=1),
        integrality=ones,
        bounds=Bounds(0, 1),
        options={"node_limit": MOST_BRANCHES},
    )
    return _greedy_cover(members, reach) if solved.x is None else np.flatnonzero(solved.x > 0.5)


def _greedy_cover(members: EncodedTable, reach: Ints) -> Ints:
    """Keep the row that covers most. Gains only fall, so only the leader's is ever refreshed."""
    reach, uncovered, kept = reach.copy(), len(members), []
    leaders = [(-uncovered, row) for row in range(len(members))]
    while uncovered:
        _, row = heapq.heappop(leaders)
        covered = distances_from(members, row) < reach
        gain = int(np.count_nonzero(covered))
        if leaders and gain < min(-leaders[0][0], uncovered):
            heapq.heappush(leaders, (-gain, row))
        else:
            kept.append(row)
            reach[covered] = 0
            uncovered -= gain
    return np.array(kept)
