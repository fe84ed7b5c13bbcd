"""Entropy trees and forests of them, grown by kernels, since a search grows thousands."""

from dataclasses import dataclass
from functools import lru_cache
from math import isqrt
from typing import Literal

import numpy as np
from pydantic import Field

from ateam.arrays import Floats, Ints
from ateam.classifiers.base import Fitted
from ateam.classifiers.growing import add_shares, descend, grow, repeated
from ateam.classifiers.presets import sorting_work
from ateam.classifiers.scikit import Preset
from ateam.classifiers.splitting import Nodes
from ateam.tables.encoded import EncodedTable

UNLIMITED = 2**31


class Tree(Preset):
    """An unpruned binary tree, split by entropy.

    Another criterion, or any other parameter of scikit-learn's DecisionTreeClassifier, has that
    class grow it, which is slower.
    """

    name = "tree"
    path = "sklearn.tree:DecisionTreeClassifier"
    scalings = ("min-max",)

    criterion: Literal["entropy", "gini"] = "entropy"
    """What a split lowers."""
    min_samples_leaf: int = Field(2, ge=1, lt=UNLIMITED)
    """The fewest rows in a leaf."""
    max_depth: int | None = Field(None, ge=1, lt=UNLIMITED)
    """The most splits from the root to a leaf."""

    @property
    def is_native(self) -> bool:
        return self.criterion == "entropy" and not self.model_extra

    @property
    def takes_categories(self) -> bool:
        return self.is_native

    def check(self) -> None:
        if not self.is_native:
            super().check()

    def train(self, table: EncodedTable, seed: int) -> Fitted:
        return self._grow(Nursery(table), seed) if self.is_native else super().train(table, seed)

    def _grow(self, nursery: "Nursery", seed: int) -> Fitted:
        return GrownTree(nursery.tree(self.min_samples_leaf, self.max_depth))

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        growing, asking = n_features * sorting_work(n_rows), n_queries * n_rows.bit_length()
        if self.is_native:
            return 20_000 + 3 * (growing + asking // 2)
        return 500_000 + 25 * growing + 6 * asking


class Forest(Tree):
    """A random forest of entropy trees.

    Another criterion, or any other parameter of scikit-learn's RandomForestClassifier, has that
    class grow it, which is slower.
    """

    name = "forest"
    path = "sklearn.ensemble:RandomForestClassifier"

    n_estimators: int = Field(100, ge=1)
    """How many trees."""
    min_samples_leaf: int = Field(1, ge=1, lt=UNLIMITED)
    """The fewest rows in a leaf."""

    def _grow(self, nursery: "Nursery", seed: int) -> Fitted:
        rng, n_rows, trees = np.random.default_rng(seed), len(nursery.labels), []
        for _ in range(self.n_estimators):
            copies = np.bincount(rng.integers(n_rows, size=n_rows), minlength=n_rows)
            trees.append(nursery.random_tree(copies, rng, self.min_samples_leaf, self.max_depth))
        return GrownForest(trees)

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        tried = isqrt(n_features) + (n_features // 3 if self.is_native else 0)
        tree = super().work(n_rows, tried, n_classes, n_queries) + n_queries * (2 + n_classes)
        return self.n_estimators * (tree if self.is_native else tree + 400_000)


class Nursery:
    """A table with each column sorted once, to grow trees from."""

    def __init__(self, table: EncodedTable) -> None:
        self.values = np.add(table.scaled, 0, order="C", dtype=np.float32)  # makes -0 into 0
        self.labels = np.array(table.labels, np.int32)
        self._is_category, self._n_classes = table.n_categories > 0, table.n_classes
        bits = self.values.view(np.int32)
        # Negative numbers' bits count the wrong way.
        self._entries = (bits ^ (bits >> 31 & 2**31 - 1)).astype(np.int64)
        self._entries <<= 32
        self._entries |= np.arange(len(table))
        self._entries.sort(axis=1)

    def tree(self, least: int, max_depth: int | None) -> Nodes:
        """The best splits of all rows."""
        return self._grown(self._entries.copy(), least, max_depth, len(self.values), 0)

    def random_tree(
        self, copies: Ints, rng: np.random.Generator, least: int, max_depth: int | None = None
    ) -> Nodes:
        """From so many copies of each row, each split the best of a few random columns."""
        entries = repeated(self._entries, copies, int(copies.sum()))
        return self._grown(entries, least, max_depth, isqrt(len(entries)), int(rng.integers(2**62)))

    def _grown(
        self, entries: Ints, least: int, max_depth: int | None, n_tried: int, seed: int
    ) -> Nodes:
        table = self.values, self._is_category, self.labels, _n_log_n(entries.shape[1].bit_length())
        depth = max_depth or UNLIMITED
        return Nodes(*grow(*table, entries, int(self._n_classes), least, depth, n_tried, seed))


@dataclass(frozen=True)
class GrownForest(Fitted):
    trees: list[Nodes]

    def predict_proba(self, table: EncodedTable) -> Floats:
        values, shares = _values(table), np.zeros((len(table), self.trees[0].counts.shape[1]))
        for nodes in self.trees:
            add_shares(nodes, descend(nodes, values), shares)
        return shares / len(self.trees)


@dataclass(frozen=True)
class GrownTree(Fitted):
    nodes: Nodes

    def predict(self, table: EncodedTable) -> Ints:
        return self.nodes.answer.take(descend(self.nodes, _values(table)))

    def predict_proba(self, table: EncodedTable) -> Floats:
        return GrownForest([self.nodes]).predict_proba(table)

    def used_columns(self) -> Ints:
        return self.nodes.column[self.nodes.first_child > 0]


def _values(table: EncodedTable) -> Floats:
    """In the one layout that the kernels are compiled for."""
    values = np.ascontiguousarray(table.scaled, np.float32)
    return values if values.flags.writeable else values.copy()


@lru_cache(maxsize=24)
def _n_log_n(bits: int) -> Ints:
    """In fixed point, for every count of up to so many bits."""
    counts = np.arange(2**bits + 1)
    return np.asarray(counts * np.rint(np.log2(np.maximum(counts, 1)) * 2**24), np.int64)
