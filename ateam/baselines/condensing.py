"""Methods that keep a row when the rows kept so far get it wrong."""

from typing import ClassVar

import numpy as np
from numpy.random import Generator
from pydantic import Field

from ateam.arrays import Floats, Ints
from ateam.baselines.base import ShuffledRowMethod
from ateam.baselines.neighbours import distances_from, majority
from ateam.distances import FAR, measure
from ateam.tables.encoded import EncodedTable


class CNN(ShuffledRowMethod):
    """Condensed nearest neighbour (Hart, 1968): keep each misclassified row until none is left."""

    name = "cnn"
    single_pass: ClassVar[bool] = False

    neighbours: int = Field(1, ge=1, le=50)
    """How many kept rows vote."""

    def select_in_order(self, table: EncodedTable, rng: Generator) -> Ints:
        # Every row's answer is kept up to date, so only keeping a row costs distances.
        found = np.full((len(table), self.neighbours), -1)
        distances = np.full(found.shape, FAR, np.int32)
        kept, wrong = np.zeros(len(table), bool), np.ones(len(table), bool)
        row = 0
        while True:
            row += int(wrong[row:].argmax())
            if not wrong[row]:
                if self.single_pass or not wrong.any():
                    return np.flatnonzero(kept)
                row = int(wrong.argmax())
            kept[row], wrong[row] = True, False
            measured = distances_from(table, row)
            near = np.flatnonzero(measured < distances[:, -1])
            found[near, -1], distances[near, -1] = row, measured[near]
            ranked = near[:, None], np.argsort(distances[near], axis=1, kind="stable")
            found[near], distances[near] = found[ranked], distances[ranked]
            wrong[near] = (majority(table.labels, found[near]) != table.labels[near]) & ~kept[near]


class IB2(CNN):
    """One pass that keeps each misclassified row (Aha, Kibler and Albert, 1991)."""

    name = "ib2"
    single_pass = True


class IB3(ShuffledRowMethod):
    """IB2 in which a row votes only once its record beats its class's share of the rows.

    Aha, Kibler and Albert (1991), in the form that Wilson and Martinez (2000) give it.
    """

    name = "ib3"

    accept: float = Field(0.9, gt=0)
    """The z of the confidence intervals by which a row is accepted."""
    drop: float = Field(0.7, gt=0)
    """The z of those by which it is dropped."""

    def select_in_order(self, table: EncodedTable, rng: Generator) -> Ints:
        columns, (cells, mismatch) = np.arange(table.n_columns), table.grid
        # The first `count` places of these describe the stored rows.
        stored_cells, measured = np.empty_like(cells), np.empty(len(table), np.int32)
        rows, labels, right, tried = np.zeros((4, len(table)), int)
        at_least = np.zeros(len(table))
        count, seen = 0, np.zeros(table.n_classes)
        for row, label in enumerate(table.labels):
            seen[label] += 1
            to_beat = _bound(seen, row + 1, self.accept)
            answer = -1
            if count:
                distances = measured[:count]
                measure(stored_cells, mismatch, columns, table.points[row], distances)
                voters = np.flatnonzero(at_least[:count] > to_beat[labels[:count]])
                voter = voters[distances[voters].argmin()] if len(voters) else rng.integers(count)
                answer = labels[voter]
                near = np.flatnonzero(distances <= distances[voter])
                tried[near] += 1
                right[near] += labels[near] == label
                at_least[near] = _bound(right[near], tried[near], -self.accept)
                at_most = _bound(right[near], tried[near], self.drop)
                for poor in near[at_most < _bound(seen[labels[near]], row + 1, -self.drop)][::-1]:
                    count -= 1
                    for record in (rows, labels, right, tried, at_least, stored_cells.T):
                        record[poor] = record[count]
            if answer != label:
                rows[count], labels[count], stored_cells[:, count] = row, label, cells[:, row]
                right[count] = tried[count] = at_least[count] = 0
                count += 1
        accepted: Ints = rows[:count][at_least[:count] > to_beat[labels[:count]]]
        return accepted


def _bound(successes: Ints | Floats, trials: Ints | int, z: float) -> Floats:
    """The upper end of Wilson's score interval for a share, or the lower end if z is negative."""
    spread = np.sqrt(successes * (trials - successes) / trials + z * z / 4)
    bound: Floats = (successes + z * z / 2 + z * spread) / (trials + z * z)
    return bound
