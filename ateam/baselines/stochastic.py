"""Random searches for the rows with which 1-NN classifies the table best."""

import numpy as np
from numpy.random import Generator
from pydantic import Field

from ateam.arrays import Bools, Ints
from ateam.baselines.base import RowMethod, ShuffledRowMethod
from ateam.baselines.neighbours import distances_from, majority, nearest_kept
from ateam.baselines.sampling import RandomRows
from ateam.distances import nearest_rows
from ateam.settings import Limit
from ateam.tables.encoded import EncodedTable


class RMHC(RowMethod):
    """Random mutation hill climbing (Skalak, 1994): swap a kept row if more rows come out right."""

    name = "rmhc"

    size: Limit = 0.1
    """How many rows (or this share, up to 1.0). At least as many as there are classes."""
    mutations: int = Field(10_000, ge=0)
    """How many swaps are tried."""

    def select_rows(self, table: EncodedTable, rng: Generator) -> Ints:
        kept = rng.permutation(RandomRows(size=self.size).select_rows(table, rng))
        labels = table.labels
        found, distances = (part.T.copy() for part in nearest_rows(table.take(kept), table, 2))
        right = labels[kept][found] == labels
        for _ in range(self.mutations):
            place, row = rng.integers(len(kept)), int(rng.integers(len(table)))
            measured, orphaned = distances_from(table, row), found[0] == place
            won = measured < np.where(orphaned, distances[1], distances[0])
            now_right = np.where(won, labels == labels[row], np.where(orphaned, right[1], right[0]))
            if np.count_nonzero(now_right) > np.count_nonzero(right[0]) and row not in kept:
                kept[place] = row
                stale = np.flatnonzero((found == place).any(axis=0) | (measured <= distances[1]))
                nearest, apart = nearest_rows(table.take(kept), table.take(stale), 2)
                found[:, stale], distances[:, stale] = nearest.T, apart.T
                right = labels[kept][found] == labels
        return np.sort(kept)


class Genetic(ShuffledRowMethod):
    """A genetic algorithm with one bit for each row, after Kuncheva and Bezdek (1998).

    Fitness is 1-NN's leave-one-out accuracy less a price for the share of rows kept. Parents are
    paired at random and crossed uniformly, and the fittest of parents and children go on.
    """

    name = "genetic"

    population: int = Field(20, ge=2)
    """How many selections a generation holds."""
    generations: int = Field(100, ge=0)
    """How many times they breed."""
    size: Limit = 0.1
    """How many rows (or this share, up to 1.0) the first selections keep."""
    price: float = Field(0.1, ge=0)
    """The accuracy that keeping every row would cost."""
    samples: int = Field(2000, ge=1)
    """How many rows accuracy is measured on."""

    def select_in_order(self, table: EncodedTable, rng: Generator) -> Ints:
        scored = np.arange(len(table))[: self.samples]

        def fitness(bits: Bools) -> float:
            votes = majority(table.labels, nearest_kept(table, np.flatnonzero(bits), scored))
            return float(np.mean(votes == table.labels[scored]) - self.price * bits.mean())

        parents = np.zeros((self.population, len(table)), bool)
        for bits in parents:
            bits[RandomRows(size=self.size).select_rows(table, rng)] = True
        scores = np.array([fitness(bits) for bits in parents])
        for _ in range(self.generations):
            mates = parents[rng.permutation(self.population)]
            children = np.where(rng.random(parents.shape) < 0.5, parents, mates)
            # One flip on average, as likely to drop a row as to add one.
            n_kept = children.sum(axis=1, keepdims=True)
            alike = np.where(children, n_kept, len(table) - n_kept)
            children ^= rng.random(parents.shape) * alike < 0.5
            scores = np.append([fitness(bits) for bits in children], scores)
            fittest = np.argsort(-scores, kind="stable")[: self.population]
            parents, scores = np.vstack([children, parents])[fittest], scores[fittest]
        return np.flatnonzero(parents[scores.argmax()])
