"""Methods that start from all the rows and drop some."""

import numpy as np
from numpy.random import Generator
from pydantic import Field

from ateam.arrays import Ints
from ateam.baselines.base import ShuffledRowMethod
from ateam.baselines.neighbours import enemy_distances, majority, nearest_kept
from ateam.compiling import kernel, lean_kernel
from ateam.distances import FAR, measure
from ateam.tables.encoded import EncodedTable


class ENN(ShuffledRowMethod):
    """Edited nearest neighbour (Wilson, 1972): drop the rows that their neighbours outvote."""

    name = "enn"

    neighbours: int = Field(3, ge=1, le=50)
    """How many rows vote."""

    def select_in_order(self, table: EncodedTable, rng: Generator) -> Ints:
        rows = np.arange(len(table))
        votes = majority(table.labels, nearest_kept(table, rows, rows, self.neighbours))
        return np.flatnonzero(votes == table.labels)


class DROP3(ENN):
    """ENN, then drop each row without which no fewer rows are classified rightly.

    Wilson and Martinez (2000). Rows furthest from another class go first, and dropped rows still
    count among those to be classified.
    """

    name = "drop3"

    def select_in_order(self, table: EncodedTable, rng: Generator) -> Ints:
        kept = super().select_in_order(table, rng)
        if not len(kept):
            return kept
        # The row to try first comes last, where dropping it disturbs the others least.
        kept = kept[np.argsort(enemy_distances(table.take(kept)), kind="stable")]
        near = nearest_kept(table, kept, np.arange(len(table)), self.neighbours + 1)
        return kept[: _drop(*table.take(kept).grid, table.points, table.labels, kept, near)]


@lean_kernel
def _vote(labels: Ints, neighbours: Ints, without: int) -> int:
    """`majority` for one row's neighbours, leaving out the row `without` or else the last."""
    winner, most = -1, 0
    for voter in neighbours:
        if voter >= 0 and voter != without:
            support = 0
            for other in neighbours:
                support += other >= 0 and other != without and labels[other] == labels[voter]
            if support > most:
                winner, most = labels[voter], support
    return winner


@kernel
def _drop(cells: Ints, mismatch: Ints, points: Ints, labels: Ints, kept: Ints, near: Ints) -> int:
    """Try `kept` from the last, move those that stay to its front, and return how many they are.

    `cells` follows `kept`, and `near` holds each row's k + 1 nearest kept rows. A row's
    associates, which have it in `near`, form a linked list whose links are numbered like
    `near`'s cells. A drop costs one `measure` for each associate.
    """
    width, count, columns = near.shape[1], len(kept), np.arange(len(mismatch))
    first, following = np.empty(len(points), np.int64), np.empty(near.size, np.int64)
    places, measured = np.empty(len(points), np.int64), np.empty(count, np.int32)
    first[:] = places[:] = -1
    for place in range(count):
        places[kept[place]] = place
    for link in range(near.size):
        neighbour = near[link // width, link % width]
        if neighbour >= 0:
            following[link], first[neighbour] = first[neighbour], link
    for place in range(count - 1, -1, -1):
        row, gain = kept[place], 0
        link = first[row]
        while link >= 0:
            voters, label = near[link // width], labels[link // width]
            gain += _vote(labels, voters, row) == label
            gain -= _vote(labels, voters, voters[-1]) == label
            link = following[link]
        if gain < 0:
            continue
        count -= 1
        kept[place] = kept[count]
        places[kept[place]], places[row] = place, -1
        for column in columns:
            cells[column, place] = cells[column, count]
        while first[row] >= 0:
            link = first[row]
            first[row], associate = following[link], link // width
            measure(cells, mismatch, columns, points[associate], measured[:count])
            if places[associate] >= 0:
                measured[places[associate]] = FAR
            voters, filled = near[associate], 0
            for voter in voters:
                if voter >= 0 and voter != row:
                    voters[filled], measured[places[voter]] = voter, FAR
                    filled += 1
            voters[filled] = -1
            best = np.int64(FAR) << 32
            for other in range(count):
                best = min(best, np.int64(measured[other]) << 32 | other)
            if best >> 32 < FAR:
                voters[filled] = kept[best & 0xFFFFFFFF]
                following[link], first[voters[filled]] = first[voters[filled]], link
    return count
