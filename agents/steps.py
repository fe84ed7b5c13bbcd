"""Steps that several agents share."""

from collections.abc import Callable

import numpy as np

from ateam.arrays import Ints
from ateam.evaluators.walk import Walk


def descend(
    walk: Walk,
    until: float = 1.0,
    column_share: float = 0.25,
    temperature: Callable[[], float] = lambda: 0.0,
    within_clusters: bool = False,
) -> None:
    """Sweep rows and columns in turn until the walk's progress reaches `until`."""
    searches, began, on_columns = walk.objective.searches, walk.work, 0
    while walk.progress < until:
        due = on_columns < column_share * (walk.work - began) and "columns" in searches
        if due or "rows" not in searches:
            before = walk.work
            walk.sweep(walk.propose("columns"), temperature())
            on_columns += walk.work - before
        else:
            walk.sweep(walk.propose("rows", within_clusters=within_clusters), temperature())


def by_distance(walk: Walk, rows: Ints, centre: int) -> tuple[Ints, Ints]:
    """`rows`, nearest to the row `centre` over the kept columns first, and their distances."""
    table, columns = walk.objective.table, walk.columns
    gaps = table.points[rows][:, columns].astype(np.int64) - table.points[centre, columns]
    mismatch = table.grid.mismatch[columns]
    distances = np.where(mismatch > 0, mismatch * (gaps != 0), gaps * gaps).sum(axis=1)
    order = np.argsort(distances, kind="stable")
    return rows[order], distances[order]
