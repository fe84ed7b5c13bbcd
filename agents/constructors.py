"""Agents that build a population's first selections, each from a different kind of start."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
from pydantic import Field

from ateam.agents.base import Agent
from ateam.agents.steps import descend
from ateam.arrays import Ints
from ateam.evaluators.base import Evaluator
from ateam.evaluators.objective import Objective
from ateam.evaluators.walk import Walk
from ateam.memory.selection import Selection
from ateam.tables.strata import ranks_within

MANY_COLUMNS = 100
MANY_ROWS = 100


class Constructor(Agent):
    """Builds a selection from nothing, and then polishes it."""

    priority: ClassVar[float] = 1  # type: ignore[misc]  # no setting: constructors take turns

    polish: bool = True
    """Whether to spend a job on improving what was built."""

    @abstractmethod
    def build(
        self, objective: Objective, evaluator: Evaluator, rng: np.random.Generator
    ) -> Selection:
        """A selection that keeps the limits, which `objective.repair` sees to."""

    def improve(self, walk: Walk) -> None:
        if self.polish:
            # Rows first: columns judged by random rows are judged badly.
            descend(walk, until=0.25, column_share=0)
            descend(walk, column_share=0.4)


class RandomStart(Constructor):
    """Random rows, drawn from the clusters in proportion, and a random half of the columns."""

    name = "random-start"

    def build(
        self, objective: Objective, evaluator: Evaluator, rng: np.random.Generator
    ) -> Selection:
        columns = rng.permutation(objective.table.n_columns)
        return objective.repair(_spread_rows(objective, rng), columns[len(columns) // 2 :], rng)


class RankedStart(Constructor):
    """The columns that a filter ranks highest, and random rows or, for many rows, medoids."""

    name = "ranked-start"

    breadth: float = Field(0.5, ge=0, le=1)
    """Of n columns, start with n to this power."""

    def build(
        self, objective: Objective, evaluator: Evaluator, rng: np.random.Generator
    ) -> Selection:
        columns = _best_columns(objective, self.breadth)
        start = objective.repair(_spread_rows(objective, rng), columns, rng)
        return respread(objective, start, rng)


class MedoidStart(Constructor):
    """The medoids of each class, over the columns that a filter ranks highest."""

    name = "medoid-start"

    breadth: float = Field(1, ge=0, le=1)
    """Of n columns, start with n to this power."""

    def build(
        self, objective: Objective, evaluator: Evaluator, rng: np.random.Generator
    ) -> Selection:
        return _medoids(objective, _best_columns(objective, self.breadth), rng)


class GuidedStart(Constructor):
    """What the evaluator suggests, or else all columns with rows as for `ranked-start`.

    Of many columns it takes the best ranked, as many as suit those rows.
    """

    name = "guided-start"

    def build(
        self, objective: Objective, evaluator: Evaluator, rng: np.random.Generator
    ) -> Selection:
        if suggested := evaluator.starts(objective, rng):
            return suggested
        rows, ranked = _spread_rows(objective, rng), objective.ranked_columns
        widths = [len(ranked)]
        while len(ranked) > MANY_COLUMNS and widths[-1] >= 16:
            widths.append(widths[-1] // 4)
        starts = [objective.repair(rows, ranked[:width], rng) for width in widths]
        if len(starts) > 1:
            starts.sort(key=lambda start: evaluator.loss(objective, start))
        return respread(objective, starts[0], rng)


class Inherited(RandomStart):
    """Polishes a selection handed on by an earlier search, such as one of a smaller size."""

    name = "inherited"


def respread(objective: Objective, start: Selection, rng: np.random.Generator) -> Selection:
    """`start`, with medoids for its rows if many rows are kept and each has few to score it.

    The loss then says little about where a row should lie, and an even spread generalises better.
    """
    is_crowded = objective.max_rows >= MANY_ROWS and objective.room <= 1
    if not is_crowded or objective.one_per_cluster or "rows" not in objective.searches:
        return start
    return _medoids(objective, start.columns, rng)


def _best_columns(objective: Objective, breadth: float) -> Ints:
    count = round(objective.table.n_columns**breadth)
    return objective.ranked_columns[: min(count, objective.max_columns)]


def _medoids(objective: Objective, columns: Ints, rng: np.random.Generator) -> Selection:
    from ateam.baselines.medoids import KMedoids  # its kernel compiles only when it is needed

    rows = _spread_rows(objective, rng)
    sample = objective.table.take(rows).take_columns(np.sort(columns))
    medoids = KMedoids(size=objective.max_rows).select_rows(sample, rng)
    return objective.repair(rng.permutation(rows[medoids]), columns, rng)


def _spread_rows(objective: Objective, rng: np.random.Generator) -> Ints:
    """All candidates, in an order whose every beginning holds each cluster's share."""
    rows = rng.permutation(objective.candidates)[: 8 * objective.max_rows]
    clusters = objective.clusters[rows]
    places = (ranks_within(clusters) + 0.5) / np.bincount(clusters)[clusters]
    return rows[np.argsort(places, kind="stable")]
