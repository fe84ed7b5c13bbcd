"""Columns ranked by how they tell near rows of different classes apart."""

import numpy as np
from numpy.random import Generator
from pydantic import Field

from ateam.arrays import Floats, Ints
from ateam.baselines.base import ColumnMethod
from ateam.distances import nearest_rows
from ateam.settings import Limit, count_of
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import class_rows


class ReliefF(ColumnMethod):
    """The columns that differ most between near rows of different classes, and least within one.

    Kononenko (1994), with Euclidean distance in place of Manhattan.
    """

    name = "relieff"

    size: Limit = 0.5
    """How many columns (or this share, up to 1.0)."""
    neighbours: int = Field(10, ge=1)
    """How many near rows of each class a row is compared with."""
    samples: int = Field(1000, ge=1)
    """How many rows are compared with their neighbours."""

    def select_columns(self, table: EncodedTable, rng: Generator) -> Ints:
        ranked = np.argsort(-self.weights(table, rng), kind="stable")
        return np.sort(ranked[: count_of(self.size, table.n_columns)])

    def weights(self, table: EncodedTable, rng: Generator) -> Floats:
        """Each column's weight, from -1 to 1."""
        sampled = rng.permutation(len(table))[: self.samples]
        queries = table.take(sampled)
        others = np.maximum(len(table) - table.class_counts[queries.labels], 1)
        is_category = table.n_categories[:, None] > 0
        weights = np.zeros(table.n_columns)
        for rows in class_rows(table):
            rows = rng.permutation(rows)
            members = table.take(rows)
            places = np.full(len(table), -1)
            places[rows] = np.arange(len(rows))
            found, _ = nearest_rows(members, queries, self.neighbours, skip=places[sampled])
            # A hit counts against a column; a miss for it, by its class's share of the others.
            factors = np.where(places[sampled] >= 0, -1, len(rows) / others)
            factors /= np.maximum((found >= 0).sum(axis=1), 1)
            for neighbour in found.T:
                gaps = np.abs(queries.scaled - members.scaled[:, neighbour])
                gaps = np.where(is_category, gaps > 0, gaps)
                weights += (gaps * (factors * (neighbour >= 0))).sum(axis=1)
        return weights / len(sampled)
