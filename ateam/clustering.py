"""Clusters of rows within each class, from which a selection takes one row each.

Czarnowski's method describes SC and only names the others, whose details are this project's.
"""

from abc import abstractmethod

import numpy as np
from numpy.random import Generator

from ateam.arrays import Ints
from ateam.plugins import Plugin, by_name, resolve
from ateam.settings import Limit, Spec
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import class_quotas


class Clustering(Plugin):
    """Divides each class's rows into clusters."""

    @abstractmethod
    def label(self, table: EncodedTable, rng: Generator) -> Ints:
        """Each row's cluster, numbered from 0 with none empty, and each within one class."""


class SimilarityCoefficient(Clustering):
    """Rows of one class with equal similarity coefficients. The data decide how many clusters."""

    name = "sc"

    def label(self, table: EncodedTable, rng: Generator) -> Ints:
        return _numbered(table, similarity_coefficients(table))


class SizedClustering(Clustering):
    """A clustering that shares a given number of clusters among the classes."""

    size: Limit = 0.1
    """How many clusters (or this share of the rows, up to 1.0). Each class gets at least one."""


class Strata(SizedClustering):
    """Random strata of equal size within each class."""

    name = "ss"

    def label(self, table: EncodedTable, rng: Generator) -> Ints:
        keys = self.sort_keys(table)
        strata = np.empty(len(table), int)
        for rows, count in class_quotas(table, self.size):
            rows = rng.permutation(rows)
            rows = rows[np.argsort(keys[rows], kind="stable")]
            strata[rows] = np.arange(len(rows)) * count // len(rows)
        return _numbered(table, strata)

    def sort_keys(self, table: EncodedTable) -> Ints:
        """Strata are cut in the order of these, and at random among equals."""
        return np.zeros(len(table), int)


class OrderedStrata(Strata):
    """Strata of equal size, cut from each class in the order of the similarity coefficient."""

    name = "mss"

    def sort_keys(self, table: EncodedTable) -> Ints:
        return similarity_coefficients(table)


class KMeansClusters(SizedClustering):
    """k-means within each class. Equal rows stay together, even if that leaves fewer clusters."""

    name = "kca"

    def label(self, table: EncodedTable, rng: Generator) -> Ints:
        from sklearn.cluster import KMeans, kmeans_plusplus

        clusters = np.empty(len(table), int)
        for rows, count in class_quotas(table, self.size):
            distinct, source, repeats = np.unique(
                table.features[rows], axis=0, return_inverse=True, return_counts=True
            )
            if count < len(distinct):
                seed = int(rng.integers(2**31))
                # KMeans's own seeding tries many rows for each centre: slow for thousands.
                centres, _ = kmeans_plusplus(
                    distinct, count, sample_weight=repeats, random_state=seed, n_local_trials=2
                )
                means = KMeans(count, init=centres, max_iter=50, random_state=seed)
                source = means.fit_predict(distinct, sample_weight=repeats)[source]
            clusters[rows] = source
        return _numbered(table, clusters)


CLUSTERINGS: dict[str, type[Clustering]] = by_name(
    SimilarityCoefficient, Strata, OrderedStrata, KMeansClusters
)


def clustering_from(spec: Spec) -> Clustering:
    """The clustering that a setting names."""
    clustering: Clustering = resolve(spec, CLUSTERINGS, "label", "clustering")
    return clustering


def one_from_each(clusters: Ints, rng: Generator) -> Ints:
    """A random row of each cluster, ascending."""
    order = rng.permutation(len(clusters))
    return np.sort(order[np.unique(clusters[order], return_index=True)[1]])


def similarity_coefficients(table: EncodedTable) -> Ints:
    """For each row, the sum over columns of its 0 or 1 times the column's total of them.

    Scaled numbers are rounded, a half downwards, and categories count as one-hot columns.
    """
    coefficients = np.zeros(len(table), np.int64)
    for values, n_categories in zip(table.scaled, table.n_categories, strict=True):
        if n_categories:
            categories = values.astype(int) + 1
            coefficients += np.bincount(categories)[categories]
        else:
            ones = values > 0.5
            coefficients += ones * np.count_nonzero(ones)
    return coefficients


def _numbered(table: EncodedTable, keys: Ints) -> Ints:
    """Number the different pairs of class and key."""
    return np.unique(keys.astype(np.int64) * table.n_classes + table.labels, return_inverse=True)[1]
