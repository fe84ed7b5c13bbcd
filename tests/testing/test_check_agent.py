import random
import threading
from itertools import count
from typing import Any, ClassVar

import numpy as np
import pytest
from pydantic import PrivateAttr

from ateam import Agent, Constructor, Selection
from ateam.agents.catalogue import AGENTS, CONSTRUCTORS
from ateam.testing import ConformanceError, check_agent


@pytest.mark.parametrize("name", [*AGENTS, *CONSTRUCTORS])
def test_every_built_in_passes(name):
    check_agent(name)


def add(walk, row):
    if (move := walk.try_move(add_rows=[row % len(walk.objective.table)])).delta < np.inf:
        walk.take(move)


class DrawsFromNumpy(Agent):
    def improve(self, walk):
        add(walk, np.random.randint(60))  # noqa: NPY002


class DrawsFromRandom(Agent):
    def improve(self, walk):
        add(walk, random.randrange(60))


class DrawsUnseeded(Agent):
    def improve(self, walk):
        for row in np.random.default_rng().permutation(60):
            add(walk, row)


class CountsOnItself(Agent):
    _jobs: int = PrivateAttr(0)

    def improve(self, walk):
        self._jobs += 1


class CountsOnItsClass(Agent):
    jobs: ClassVar = count()

    def improve(self, walk):
        add(walk, next(self.jobs))


class HoldsALock(Agent):
    lock: Any

    def improve(self, walk):
        pass


class Reweights(Agent):
    def improve(self, walk):
        walk.objective.weights[0] *= 2


class ClaimsALowerCost(Agent):
    def improve(self, walk):
        walk.best = walk.best._replace(cost=0.0)


class ClaimsEveryRow(Agent):
    def improve(self, walk):
        walk.best = walk.best._replace(selection=Selection(range(60), [0]))


class TakesTheImpossible(Agent):
    def improve(self, walk):
        walk.take(walk.try_move(drop_rows=walk.rows[:1]))


class Misdeclares(Reweights):
    searches = "rows"


class BuildsOneRow(Constructor):
    def build(self, objective, evaluator, rng):
        return Selection([0], [0])


class NoAgent:
    def improve(self, walk):
        pass


@pytest.mark.parametrize(
    ("agent", "advice"),
    [
        (DrawsFromNumpy, "global generator"),
        (DrawsFromRandom, "global generator"),
        (DrawsUnseeded, "same seed"),
        (CountsOnItself, "keeps state"),
        (CountsOnItsClass, "class attributes"),
        (HoldsALock(lock=threading.Lock()), "cannot be pickled"),
        (Reweights, "writes to the objective"),
        (ClaimsALowerCost, "cost that is not the selection's"),
        (ClaimsEveryRow, "result breaks a limit"),
        (TakesTheImpossible, "raised ValueError: This move breaks a limit"),
        (Misdeclares, "`searches` has to be a tuple"),
        (BuildsOneRow, "objective.repair"),
    ],
)
def test_a_fault_is_caught_and_explained(agent, advice):
    with pytest.raises(ConformanceError, match=advice):
        check_agent(agent)


def test_a_part_without_the_base_class_is_refused_as_in_the_settings():
    with pytest.raises(ValueError, match="has to subclass Agent"):
        check_agent(NoAgent())


class Spins(Agent):
    def improve(self, walk):
        while walk.cost > 0:
            pass


class SwallowsTheEnd(Agent):
    def improve(self, walk):
        while True:
            try:  # noqa: SIM105
                walk.try_move()
            except:  # noqa: E722
                pass


@pytest.mark.parametrize("agent", [Spins, SwallowsTheEnd])
def test_an_agent_that_no_budget_can_stop_is_reported_and_ended(agent):
    threads = set(threading.enumerate())
    with pytest.raises(ConformanceError, match=f"{agent.name}, with a plain .* did not end"):
        check_agent(agent, seconds=0.1)
    assert set(threading.enumerate()) <= threads
