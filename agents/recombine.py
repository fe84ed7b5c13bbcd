"""Crossover of two selections."""

import numpy as np

from ateam.agents.base import Agent
from ateam.agents.steps import by_distance, descend
from ateam.evaluators.walk import Walk


class Recombine(Agent):
    """Graft on the rows that a second selection keeps in one region, and some of its columns."""

    name = "recombine"

    def improve(self, walk: Walk) -> None:
        rng, mate = walk.rng, walk.mate
        while True:
            centre = rng.choice(mate.rows)
            theirs, reach = by_distance(walk, mate.rows, centre)
            ours, distances = by_distance(walk, walk.rows, centre)
            size = rng.integers(len(theirs) // 2 + 1)
            rows = np.r_[theirs[: size + 1], ours[distances > reach[size]][::-1]]
            disputed = np.setxor1d(walk.columns, mate.columns)
            columns = np.setxor1d(walk.columns, disputed[rng.random(len(disputed)) < 0.3])
            walk.jump(walk.objective.repair(rows, rng.permutation(columns), rng))
            both = np.union1d(ours, theirs)
            walk.sweep(walk.propose("rows", len(both), among=both))
            descend(walk, walk.progress + 0.3)
            walk.jump(walk.best.selection)
