"""A Hopfield network as a classifier."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from ateam.arrays import Floats, Ints
from ateam.classifiers.base import Classifier, Fitted, blocks, one_hot
from ateam.classifiers.quiet import quietly
from ateam.tables.encoded import EncodedTable


class Hopfield(Classifier):
    """An associative memory of the kept rows. A row settles, and the nearest pattern answers."""

    name = "hopfield"
    scalings = ("quantile", "min-max")

    units: int = Field(8, ge=1, le=64)
    """How many ±1 units code a number, as a thermometer does."""
    rule: Literal["projection", "hebb"] = "projection"
    """How the weights are set. Hebb's rule confuses patterns that resemble each other."""
    steps: int = Field(3, ge=1)
    """The most updates of all units at once."""

    def train(self, table: EncodedTable, seed: int) -> Fitted:
        patterns = _coded(table, self.units)
        n_patterns, n_units = patterns.shape
        # The weights are kept as two factors if those are smaller than their product.
        few = n_patterns < n_units
        with quietly():
            overlaps = patterns @ patterns.T if few else patterns.T @ patterns
            last = patterns if few else overlaps
            if self.rule == "projection":
                last = np.linalg.solve(overlaps + 0.1 * np.eye(len(overlaps)), last)
        factors = (*([patterns.T] if few else []), last.astype(np.float32))
        return Memory(self, patterns, factors, table.labels, table.n_classes)

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        n_units = n_features * self.units
        rank = min(n_rows, n_units)
        recalling = n_units * (80 + n_rows + 2 * (rank + 20) * min(self.steps, 2)) // 50
        return 100_000 + rank * n_units * (n_rows + 2 * rank) // 20 + n_queries * (60 + recalling)


@dataclass(frozen=True)
class Memory(Fitted):
    settings: Hopfield
    patterns: Floats
    factors: tuple[Floats, ...]
    labels: Ints
    n_classes: int

    def predict(self, table: EncodedTable) -> Ints:
        nearest = np.empty(len(table), int)
        with quietly():
            for rows in blocks(len(table), min(max(self.patterns.shape), 1024)):
                settled = self.settle(_coded(table.take(rows), self.settings.units))
                nearest[rows] = (settled @ self.patterns.T).argmax(axis=1)
        return self.labels[nearest]

    def predict_proba(self, table: EncodedTable) -> Floats:
        return one_hot(self.predict(table), self.n_classes)

    def settle(self, states: Floats) -> Floats:
        """Update the states until they rest. A unit whose field is 0 stays as it is."""
        own_weight = len(self.patterns) if self.settings.rule == "hebb" else 0
        moving = np.arange(len(states))
        for _ in range(self.settings.steps):
            fields = before = states[moving]
            for factor in self.factors:
                fields = fields @ factor
            after = _signs(fields + (1e-3 - own_weight) * before > 0)
            states[moving] = after
            moving = moving[(after != before).any(axis=1)]
        return states


def _coded(table: EncodedTable, units: int) -> Floats:
    """Rows x units. Two categories differ in as many units as the ends of a number's range."""
    is_category = table.n_categories[table.feature_columns] > 0
    marks = np.arange(1, units + 1, dtype=np.float32) / (units + 1)
    numbers = table.scaled[table.n_categories == 0, None, :] > marks[:, None]
    indicators = np.repeat(table.features.T[is_category] > 0, (units + 1) // 2, axis=0)
    return _signs(np.vstack([numbers.reshape(-1, len(table)), indicators]).T.copy())


def _signs(is_on: np.ndarray) -> Floats:
    return (2 * is_on.view(np.int8) - 1).astype(np.float32)
