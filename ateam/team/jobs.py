"""One agent's turn at one selection."""

import traceback
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ateam.agents.base import Agent
from ateam.agents.constructors import Constructor, Inherited
from ateam.errors import InputError, was_interrupt
from ateam.evaluators.walk import BudgetSpent, Walk
from ateam.memory.selection import Selection, Solution
from ateam.team.search import Search


class Job(NamedTuple):
    search: str
    number: int
    agent: int
    """An index into `roster(search)`."""
    start: Selection | None
    """None if the agent is to build one."""
    mate: Selection | None = None
    stage: float = 0.0


class JobResult(NamedTuple):
    search: str
    number: int
    solution: Solution
    work: int


class AgentError(RuntimeError):
    """An agent raised. The message holds its name and its traceback."""


def roster(search: Search) -> tuple[Agent, ...]:
    """Everyone who may get a job: the agents, the constructors, and last Inherited."""
    return (*search.team.agents, *search.team.constructors, _INHERITED)


_INHERITED = Inherited()


def run_job(search: Search, job: Job) -> JobResult:
    """Carry out a job. The result depends on the arguments alone."""
    agent, objective, evaluator = roster(search)[job.agent], search.objective, search.evaluator
    rng = np.random.default_rng((*search.seed, job.number, 1))
    try:
        start = job.start
        if start is None:
            assert isinstance(agent, Constructor)
            start = agent.build(objective, evaluator, rng)
        walk = Walk(evaluator, objective, start, rng, search.job_work, job.mate, job.stage)
        with suppress(BudgetSpent):
            agent.improve(walk)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        if was_interrupt(error):
            raise KeyboardInterrupt from error
        raise AgentError(f"The agent {agent.name} failed:\n{traceback.format_exc()}") from error
    return JobResult(job.search, job.number, walk.best, walk.work)
