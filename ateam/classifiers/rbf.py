"""A radial basis network."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from ateam.arrays import Floats, Ints
from ateam.classifiers.base import Classifier, Fitted, blocks, one_hot, softmax
from ateam.classifiers.quiet import quietly
from ateam.tables.encoded import EncodedTable

MOST_CENTRES = 3000
"""Memory grows with the square of this. Further rows still train the output layer."""


class Rbf(Classifier):
    """A radial basis network: a Gaussian unit at each kept row, and a least-squares output."""

    name = "rbf"

    width: float = Field(1.0, gt=0, le=1e3)
    """The distance at which a unit falls to 1/e, in typical distances between two centres."""
    ridge: float = Field(0.1, ge=1e-4, allow_inf_nan=False)
    """Higher values smooth the output more."""

    def train(self, table: EncodedTable, seed: int) -> Fitted:
        features = centres = table.features
        if len(table) > MOST_CENTRES:
            centres = np.random.default_rng(seed).permutation(features)[:MOST_CENTRES]
        classes, codes = np.unique(table.labels, return_inverse=True)
        targets = one_hot(codes, len(classes))
        bias = targets.mean(axis=0)
        targets -= bias
        with quietly():
            units = Units.at(centres, self.width)
            overlap, ridge = units(centres).astype(float), self.ridge * np.eye(len(centres))
            if centres is features:
                weights = np.linalg.solve(overlap + ridge, targets)
            else:
                normal, wanted = self.ridge * overlap + 1e-3 * ridge, np.zeros(len(classes))
                for rows in blocks(len(table), 1 + len(centres) // 16):
                    hidden = units(features[rows]).astype(float)
                    normal += hidden.T @ hidden
                    wanted = wanted + hidden.T @ targets[rows]
                weights = np.linalg.solve(normal, wanted)
        return Network(units, weights.astype(np.float32), bias, classes, table.n_classes)

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        n_centres = min(n_rows, MOST_CENTRES)
        solving = n_rows * n_centres * (n_centres + 500) // 50
        asking = n_queries * (60 + n_features + n_centres * (60 + n_features + n_classes) // 60)
        return 120_000 + solving + asking


@dataclass(frozen=True)
class Units:
    """The hidden layer. One product gives every exponent: [x, x.x, 1] times `terms`."""

    middle: Floats
    terms: Floats

    @classmethod
    def at(cls, centres: Floats, width: float) -> "Units":
        middle = centres.mean(axis=0)
        centres = centres - middle
        lengths = np.einsum("ij,ij->i", centres, centres)
        sharpness = 1 / max(2 * float(lengths.mean()) * width**2, 1e-4)
        terms = np.vstack([2 * centres.T, np.full_like(lengths, -1), -lengths])
        return cls(middle, terms * sharpness)

    def __call__(self, features: Floats) -> Floats:
        points = np.ones((len(features), len(self.terms)), np.float32)
        centred = np.subtract(features, self.middle, out=points[:, :-2])
        points[:, -2] = np.einsum("ij,ij->i", centred, centred)
        exponents: Floats = points @ self.terms
        return np.exp(exponents, out=exponents)


@dataclass(frozen=True)
class Network(Fitted):
    units: Units
    weights: Floats
    bias: Floats
    classes: Ints
    n_classes: int

    def predict(self, table: EncodedTable) -> Ints:
        return np.asarray(self.classes.take(self._outputs(table).argmax(axis=1)))

    def predict_proba(self, table: EncodedTable) -> Floats:
        shares = np.zeros((len(table), self.n_classes))
        shares[:, self.classes] = softmax(4 * self._outputs(table))
        return shares

    def _outputs(self, table: EncodedTable) -> Floats:
        outputs = np.empty((len(table), len(self.classes)))
        with quietly():
            for rows in blocks(len(table), len(self.weights)):
                outputs[rows] = self.units(table.features[rows]) @ self.weights
        return outputs + self.bias
