"""Scoring a row once, however often it repeats."""

import numpy as np

from ateam.arrays import Ints
from ateam.evaluators.objective import Objective
from ateam.tables.strata import ranks_within

FEWEST_ROWS = 10_000
FEWEST_COPIES = 8
"""With fewer scoring rows, or fewer copies of each on average, merging saves too little."""


def merged(objective: Objective, keys: Ints) -> tuple[Objective, Ints] | None:
    """For 1-NN, an objective with the same losses on fewer rows, and which rows those are.

    Equal rows have equal `keys`. Two of each stay, since a row never votes for itself: the first
    can be kept, and the second is barred and carries the weight of all but the first.
    """
    distinct, group = np.unique(keys, return_inverse=True)
    if len(keys) < FEWEST_COPIES * len(distinct):
        return None
    rank = ranks_within(group)
    rows = np.flatnonzero(rank < 2)
    is_second = rank[rows] == 1
    others = np.bincount(group, objective.weights * (rank > 0))
    fewer = objective.but(
        table=objective.table.take(rows),
        weights=np.where(is_second, others[group[rows]], objective.weights[rows]),
        barred=is_second,
        max_rows=min(objective.max_rows, len(distinct)),
    )
    return fewer, rows
