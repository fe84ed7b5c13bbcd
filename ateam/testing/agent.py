"""The contract of an agent, or of a constructor."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from ateam.agents.base import Agent
from ateam.agents.catalogue import AGENTS, CONSTRUCTORS
from ateam.agents.constructors import Constructor
from ateam.agents.steps import descend
from ateam.evaluators.base import Evaluator
from ateam.evaluators.objective import Objective
from ateam.evaluators.walk import BudgetSpent, Walk
from ateam.plugins import resolve
from ateam.reduction.crew import EVALUATORS
from ateam.settings import Spec
from ateam.testing.cases import objectives, random_selection
from ateam.testing.contract import (
    ConformanceError,
    cost_from_scratch,
    examine,
    require,
    same_cost,
)

BUILT_IN_EVALUATORS = ("nearest", {"use": "refit", "classifier": "knn"})
MOST_WORK = 4_000_000
"""Ticks for one job: enough for many moves on these small tables."""


def check_agent(
    agent: Spec, evaluators: Sequence[Spec] = BUILT_IN_EVALUATORS, seconds: float = 60
) -> None:
    """Raise a ConformanceError that says what to mend, unless the agent keeps its contract.

    `agent` is given as in the settings. It gets jobs under each evaluator and every kind of
    limit, and `seconds` for the three short jobs of one case.
    """
    agent = resolve(agent, AGENTS | CONSTRUCTORS, "improve", "agent")
    if not agent.searches or not set(agent.searches) <= {"rows", "columns"}:
        raise ConformanceError(
            f'{agent.name}: `searches` has to be a tuple of "rows", "columns" or both.'
        )
    for spec in evaluators:
        evaluator = resolve(spec, EVALUATORS, "loss", "evaluator")
        _warm_up(evaluator)
        for case, objective in objectives().items():
            if isinstance(agent, Constructor) or objective.searches.intersection(agent.searches):
                job = partial(_job, agent, evaluator, objective)
                examine(agent, f"{case} ({evaluator.name} evaluator)", objective, job, seconds)


def _walk(evaluator: Evaluator, objective: Objective, seed: int, agent: Agent | None) -> Walk:
    rng = np.random.default_rng(seed)
    start, mate = random_selection(objective, rng), random_selection(objective, rng)
    if isinstance(agent, Constructor):
        start = agent.build(objective, evaluator, rng)
        require(
            objective.allows(start),
            "`build` gave a selection that breaks a limit. Return `objective.repair(rows, "
            "columns, rng)`.",
        )
    budget = max(MOST_WORK, 8 * evaluator.loss_work(objective, start))
    budget = min(budget, evaluator.job_work(objective))
    return Walk(evaluator, objective, start, rng, budget, mate)


def _warm_up(evaluator: Evaluator) -> None:
    """Compiling the evaluator's kernels is not to count as the agent's time."""
    walk = _walk(evaluator, next(iter(objectives().values())), 0, None)
    with suppress(BudgetSpent):
        descend(walk)


def _job(agent: Agent, evaluator: Evaluator, objective: Objective, seed: int) -> object:
    walk = _walk(evaluator, objective, seed, agent)
    with suppress(BudgetSpent):
        agent.improve(walk)
    selection, cost = walk.best
    advice = "Leave `walk.best` alone, and move only through the walk's calls."
    require(objective.allows(selection), f"Its result breaks a limit. {advice}")
    require(
        same_cost(cost, cost_from_scratch(evaluator, objective, selection)),
        f"Its result has a cost that is not the selection's. {advice}",
    )
    return walk.best, walk.selection, walk.work
