"""k-medoids within each class."""

import numpy as np
from numpy.random import Generator

from ateam.arrays import Ints
from ateam.baselines.base import RowMethod
from ateam.compiling import inlined, kernel
from ateam.distances import FAR, measure, nearest_rows
from ateam.settings import Limit
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import class_quotas

MOST_CELLS = 4 * 10**10
"""About how many cells the swaps of a whole table may read."""
ROW_OVERHEAD = 10
"""Pricing a swap costs, for each row, about as much as reading so many cells."""
MOST_TRIES_PER_MEDOID = 1000


class KMedoids(RowMethod):
    """The rows of each class that have the least total distance to its other rows.

    By FasterPAM (Schubert and Rousseeuw, 2021), without a distance matrix. It swaps until no
    swap helps or, on tens of thousands of rows, until a fixed amount of work is done.
    """

    name = "k-medoids"

    size: Limit = 0.1
    """How many rows (or this share, up to 1.0). Each class gets at least one."""

    def select_rows(self, table: EncodedTable, rng: Generator) -> Ints:
        affordable = MOST_CELLS // (len(table) * (table.n_columns + ROW_OVERHEAD))
        kept = []
        for rows, count in class_quotas(table, self.size):
            rows = rng.permutation(rows)
            members, medoids = table.take(rows), np.arange(count)
            found, distances = nearest_rows(members.take(medoids), members, 2)
            tries = min(max(affordable, 3 * count), MOST_TRIES_PER_MEDOID * count)
            _swap(*members.grid, members.points, medoids, found.T.copy(), distances.T.copy(), tries)
            kept.append(rows[medoids])
        return np.sort(np.concatenate(kept))


@inlined
def _root(squared: int) -> int:
    """A distance in fixed point, so that sums are exact and the swaps must end."""
    return int(256 * np.sqrt(float(squared)))


@kernel
def _swap(
    cells: Ints,
    mismatch: Ints,
    points: Ints,
    medoids: Ints,
    found: Ints,
    distances: Ints,
    tries: int,
) -> None:
    """Try rows in turn in place of the medoid that they best replace. A try costs one `measure`.

    `found` (2 x rows) holds each row's two nearest places in `medoids`, which start as the
    first rows, and `distances` the squared distances to them.
    """
    n_rows, count = len(points), len(medoids)
    nearest, second, to_nearest, to_second = found[0], found[1], distances[0], distances[1]
    columns = np.arange(len(mismatch))
    medoid_cells = cells[:, :count].copy()
    measured, to_medoids = np.empty(n_rows, np.int32), np.empty(count, np.int32)
    removal = np.zeros(count, np.int64)
    for row in range(n_rows):
        removal[nearest[row]] += _root(to_second[row]) - _root(to_nearest[row])
    last_swap = 0
    for attempt in range(tries):
        if attempt - last_swap > n_rows:
            return
        candidate = (count + attempt) % n_rows
        if to_nearest[candidate] == 0:
            continue
        measure(cells, mismatch, columns, points[candidate], measured)
        changes, gain = removal.copy(), 0
        for row in range(n_rows):
            if measured[row] < to_second[row]:
                closer = _root(max(measured[row], to_nearest[row]))
                gain += closer - _root(measured[row])
                changes[nearest[row]] += closer - _root(to_second[row])
        replaced = int(changes.argmin())
        if changes[replaced] >= gain:
            continue
        last_swap, medoids[replaced] = attempt, candidate
        for column in columns:
            medoid_cells[column, replaced] = points[candidate, column]
        for row in range(n_rows):
            if nearest[row] == replaced or second[row] == replaced:
                first, end = 0, count
            elif measured[row] < to_second[row]:
                first, end = replaced, replaced + 1
            else:
                continue
            removal[nearest[row]] -= _root(to_second[row]) - _root(to_nearest[row])
            if end - first == count:
                to_nearest[row] = to_second[row] = FAR
                measure(medoid_cells, mismatch, columns, points[row], to_medoids)
            to_medoids[replaced] = measured[row]
            for place in range(first, end):
                if to_medoids[place] < to_nearest[row]:
                    second[row], to_second[row] = nearest[row], to_nearest[row]
                    nearest[row], to_nearest[row] = place, to_medoids[place]
                elif to_medoids[place] < to_second[row]:
                    second[row], to_second[row] = place, to_medoids[place]
            removal[nearest[row]] += _root(to_second[row]) - _root(to_nearest[row])
