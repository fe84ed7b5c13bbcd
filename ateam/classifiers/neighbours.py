"""Nearest-neighbour classifiers, by exact distances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pydantic import Field

from ateam.arrays import Floats, Ints
from ateam.classifiers.base import Classifier, Fitted, one_hot
from ateam.classifiers.districts import Districts
from ateam.distances import nearest_rows
from ateam.tables.encoded import EncodedTable


class OneNeighbour(Classifier):
    """The class of the nearest kept row."""

    name = "1nn"
    is_nearest = True
    scalings = ("min-max", "quantile", "standard")

    @property
    def takes_categories(self) -> bool:
        return True

    def train(self, table: EncodedTable, seed: int) -> Fitted:
        return Voters(table, 1)

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        return 30_000 + n_queries * (40 + 3 * n_features + n_rows * (n_features + 2) // 20)


class Neighbours(OneNeighbour):
    """A vote among the nearest kept rows. The nearest row of the tied classes breaks a tie."""

    name = "knn"
    is_nearest = False

    n_neighbors: int = Field(5, ge=1)
    """How many rows vote, or all of a smaller selection."""

    def train(self, table: EncodedTable, seed: int) -> Fitted:
        return Voters(table, min(self.n_neighbors, len(table)))

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        ranking = n_queries * (n_rows // 2 + 60 * min(self.n_neighbors, n_rows))
        return super().work(n_rows, n_features, n_classes, n_queries) + ranking


@dataclass(frozen=True)
class Voters(Fitted):
    kept: EncodedTable
    count: int

    def predict(self, table: EncodedTable) -> Ints:
        return self._ballots(table)[:, 0] if self.count == 1 else super().predict(table)

    def predict_proba(self, table: EncodedTable) -> Floats:
        ballots, n_classes = self._ballots(table), self.kept.n_classes
        if self.count == 1:
            return one_hot(ballots[:, 0], n_classes)
        rows = np.arange(len(table))
        votes, lead = np.zeros((2, len(table), n_classes))
        for rank in reversed(range(self.count)):
            votes[rows, ballots[:, rank]] += 1
            lead[rows, ballots[:, rank]] = (self.count - rank) / self.count
        votes += 1e-9 * lead
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def _ballots(self, table: EncodedTable) -> Ints:
        kept = self.kept
        # An index pays for many rows and queries, unless many columns make all rows look alike.
        if self.count == 1 and len(kept) >= 1500 and len(table) >= 200 and kept.n_columns <= 40:
            return kept.labels[self._districts.nearest(table)[:, None]]
        return kept.labels[nearest_rows(kept, table, self.count)[0]]

    @cached_property
    def _districts(self) -> Districts:
        return Districts(self.kept)
