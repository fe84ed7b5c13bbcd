"""Exact squared distances on a table's integer grid, and nearest neighbours by them."""

import numpy as np

from ateam.arrays import Ints
from ateam.compiling import inlined, kernel, lean_kernel
from ateam.tables.encoded import EncodedTable

FAR = 2**30
"""Further than any two rows are apart."""
TILE = 1024
"""Rows measured at a time, so that they stay in the processor's cache."""


@inlined
def squared_gap(first: int, second: int) -> np.int32:
    """Numba widens integers to 64 bits; narrowing them again fits more in a vector."""
    gap = np.int32(np.int16(first - second))
    return np.int32(gap * gap)


@lean_kernel
def measure(cells: Ints, mismatch: Ints, columns: Ints, point: Ints, out: Ints) -> None:
    """Set `out[i]` to the squared distance over `columns` from `point` to row i of `cells`.

    `cells` is a Grid's, `point` (int16) has a value for every column, and `out` is int32.
    Costs len(out) x len(columns), vectorised over the rows.
    """
    n_rows = len(out)
    for row in range(n_rows):
        out[row] = 0
    done = 0
    while done < len(columns):
        a = columns[done]
        at_a = point[a]
        if done + 4 <= len(columns):
            b, c, d = columns[done + 1], columns[done + 2], columns[done + 3]
            if mismatch[a] | mismatch[b] | mismatch[c] | mismatch[d] == 0:
                # Four columns in one pass load and store `out` a quarter as often.
                at_b, at_c, at_d = point[b], point[c], point[d]
                for row in range(n_rows):
                    out[row] += (
                        squared_gap(cells[a, row], at_a)
                        + squared_gap(cells[b, row], at_b)
                        + squared_gap(cells[c, row], at_c)
                        + squared_gap(cells[d, row], at_d)
                    )
                done += 4
                continue
        apart = mismatch[a]
        if apart:
            for row in range(n_rows):
                out[row] += apart * (cells[a, row] != at_a)
        else:
            for row in range(n_rows):
                out[row] += squared_gap(cells[a, row], at_a)
        done += 1


@kernel
def _nearest(
    cells: Ints, mismatch: Ints, points: Ints, skipped: Ints, found: Ints, distances: Ints
) -> None:
    """Fill `found` and `distances` for each of `points` (rows x columns), nearest first.

    Among equally near rows the earlier comes first. Costs points x rows x columns.
    """
    columns = np.arange(len(mismatch))
    last = found.shape[1] - 1
    for start in range(0, cells.shape[1], TILE):
        tile = np.ascontiguousarray(cells[:, start : start + TILE])
        measured = np.empty(tile.shape[1], np.int32)
        for query in range(len(points)):
            measure(tile, mismatch, columns, points[query], measured)
            if 0 <= skipped[query] - start < len(measured):
                measured[skipped[query] - start] = FAR
            least = np.int32(FAR)
            for row in range(len(measured)):
                least = min(least, measured[row])
            if least >= distances[query, last]:
                continue
            reach = least + 1 if last == 0 else distances[query, last]
            for row in range(len(measured)):
                if measured[row] < reach:
                    place = last
                    while place > 0 and distances[query, place - 1] > measured[row]:
                        distances[query, place] = distances[query, place - 1]
                        found[query, place] = found[query, place - 1]
                        place -= 1
                    distances[query, place] = measured[row]
                    found[query, place] = start + row
                    reach = distances[query, last]


def nearest_rows(
    table: EncodedTable, queries: EncodedTable, count: int = 1, skip: Ints | None = None
) -> tuple[Ints, Ints]:
    """For each query, its `count` nearest rows of `table` and their squared distances.

    `skip` gives for each query one row that it may not find, such as itself. Where there are
    too few rows, the rest are -1 at distance FAR. Among equally near rows the earlier wins, so
    pass rows in `Table.canonical_order` to be free of the file's order.
    """
    found = np.full((len(queries), count), -1)
    distances = np.full((len(queries), count), FAR, np.int32)
    skipped = np.full(len(queries), -1) if skip is None else np.array(skip, np.int64)
    _nearest(*table.grid, queries.points, skipped, found, distances)
    return found, distances
