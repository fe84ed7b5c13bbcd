"""Rows drawn by chance."""

import numpy as np
from numpy.random import Generator

from ateam.arrays import Ints
from ateam.baselines.base import RowMethod
from ateam.clustering import clustering_from, one_from_each
from ateam.settings import Limit, Spec
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import class_quotas


class RandomRows(RowMethod):
    """Random rows, with the classes in proportion."""

    name = "random"

    size: Limit = 0.1
    """How many rows (or this share, up to 1.0). Each class gets at least one."""

    def select_rows(self, table: EncodedTable, rng: Generator) -> Ints:
        quotas = class_quotas(table, self.size)
        return np.sort(np.concatenate([rng.permutation(rows)[:count] for rows, count in quotas]))


class OnePerCluster(RowMethod):
    """One random row of each cluster: where Czarnowski's search starts."""

    name = "one-per-cluster"

    clustering: Spec = "sc"
    """sc, ss, mss, kca, or a Clustering of one's own."""

    def model_post_init(self, context: object) -> None:
        clustering_from(self.clustering)

    def select_rows(self, table: EncodedTable, rng: Generator) -> Ints:
        return one_from_each(clustering_from(self.clustering).label(table, rng), rng)
