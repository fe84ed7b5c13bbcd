"""What the team is asked to do, and what it answers."""

from dataclasses import dataclass
from typing import NamedTuple

from ateam.agents.base import Agent
from ateam.agents.constructors import Constructor
from ateam.evaluators.base import Evaluator
from ateam.evaluators.objective import Objective
from ateam.memory.policies import PickPolicy, PickRandom, ReplacePolicy, ReplaceWorst
from ateam.memory.selection import Selection, Solution
from ateam.team.stopping import StopRule


@dataclass(frozen=True)
class Team:
    """Who searches, and how their shared memory behaves. See Settings for each field."""

    agents: tuple[Agent, ...]
    constructors: tuple[Constructor, ...]
    population: int = 6
    window: int = 4
    islands: int = 1
    pick: PickPolicy = PickRandom()  # noqa: RUF009 - frozen
    replace: ReplacePolicy = ReplaceWorst()  # noqa: RUF009 - frozen
    in_order: bool = True


@dataclass(frozen=True, eq=False)
class Search:
    """One objective for the team to lower."""

    name: str
    """Unique among the searches of a runtime, and the same when a run is repeated."""
    objective: Objective
    evaluator: Evaluator
    team: Team
    stop: tuple[StopRule, ...]
    job_work: int
    seed: tuple[int, ...]
    inherited: tuple[Selection, ...] = ()
    """First selections from earlier searches. Constructors fill the rest of the population."""
    seconds: float | None = None


class Step(NamedTuple):
    """What one job came to."""

    agent: str
    cost: float
    best_cost: float
    work: int
    improved: bool
    """Whether it bettered the selection that it was given, and entered the population."""


class Outcome(NamedTuple):
    """A search's state: its answer, once it is finished."""

    solutions: tuple[Solution, ...]
    """Best first."""
    steps: tuple[Step, ...]
    progress: float
    finished: bool
