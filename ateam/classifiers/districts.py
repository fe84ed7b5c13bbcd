"""An exact index for the nearest of many kept rows."""

import numpy as np

from ateam.arrays import Ints
from ateam.compiling import kernel
from ateam.distances import FAR, measure, nearest_rows
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import ranks_within

TILE = 64
ROWS_IN_A_DISTRICT = 80
MOST_DISTRICTS = 1000


class Districts:
    """Rows grouped by the nearest of a few centres, so that a query can pass over most groups."""

    def __init__(self, table: EncodedTable) -> None:
        step = max(ROWS_IN_A_DISTRICT, -(-len(table) // MOST_DISTRICTS))
        centres = table.take(slice(None, None, step))
        self._centres, self._mismatch = centres.grid
        found, distances = nearest_rows(centres, centres, len(centres))
        self._between = np.take_along_axis(distances, np.argsort(found, axis=1), axis=1)
        district = nearest_rows(centres, table)[0][:, 0]
        n_tiles = -(-np.bincount(district, minlength=len(centres)) // TILE)
        self._first_tile = np.append(0, np.cumsum(n_tiles))
        # Spare places hold row 0, which is as good an answer there as anywhere.
        self._rows = np.zeros((self._first_tile[-1], TILE), np.int64)
        places = self._first_tile[district] * TILE + ranks_within(district)
        self._rows.flat[places] = np.arange(len(table))
        self._tiles = np.ascontiguousarray(table.points[self._rows].transpose(0, 2, 1))

    def nearest(self, queries: EncodedTable) -> Ints:
        """Each query's nearest row: the earliest of equally near ones, as `nearest_rows` finds."""
        found = np.empty(len(queries), np.int64)
        index = self._centres, self._between, self._first_tile, self._tiles, self._rows
        _search(*index, self._mismatch, queries.points, found)
        return found


@kernel
def _search(
    centres: Ints,
    between: Ints,
    first_tile: Ints,
    tiles: Ints,
    rows: Ints,
    mismatch: Ints,
    points: Ints,
    found: Ints,
) -> None:
    """Search each point's own district, and then those that could hold a row as near.

    A district lies beyond the plane that bisects its centre and the point's own, at a squared
    distance of lead**2 / (4 * between) from the point. At worst this costs a plain search.
    """
    columns, n_districts = np.arange(len(mismatch)), len(between)
    to_centres, measured = np.empty(n_districts, np.int32), np.empty(TILE, np.int32)
    for query in range(len(points)):
        measure(centres, mismatch, columns, points[query], to_centres)
        own = int(to_centres.argmin())
        best = FAR << 32  # the distance above the row, so that the least breaks ties too
        for turn in range(n_districts + 1):
            district = turn - 1 if turn else own
            lead = int(to_centres[district]) - int(to_centres[own])
            if turn and (
                district == own or lead**2 > 4 * int(between[own, district]) * (best >> 32)
            ):
                continue
            for tile in range(first_tile[district], first_tile[district + 1]):
                measure(tiles[tile], mismatch, columns, points[query], measured)
                for at in range(TILE):
                    best = min(best, int(measured[at]) << 32 | rows[tile, at])
        found[query] = best & 0xFFFFFFFF
