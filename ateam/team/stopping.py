"""Rules that end a search. They count jobs and work, never seconds, so that a seed repeats."""

from abc import abstractmethod
from typing import NamedTuple

from pydantic import Field

from ateam.plugins import Plugin, by_name


class Tally(NamedTuple):
    """Where a search stands."""

    jobs: int
    """Jobs handed out."""
    work: int
    """Ticks spent on the jobs whose results are in."""
    best_costs: list[float]
    """The lowest cost after each result."""


class StopRule(Plugin):
    @abstractmethod
    def progress(self, tally: Tally) -> float:
        """How near the end is, from 0 to 1. At 1 no more jobs are handed out."""


class Jobs(StopRule):
    """Stop after a number of jobs."""

    name = "jobs"

    count: int = Field(100, ge=1)

    def progress(self, tally: Tally) -> float:
        return tally.jobs / self.count


class Stagnation(StopRule):
    """Stop when a run of jobs has hardly lowered the best cost."""

    name = "stagnation"

    jobs: int = Field(30, ge=1)
    gain: float = Field(0.001, ge=0, lt=1)
    """The share by which the cost has to fall within those jobs."""

    def progress(self, tally: Tally) -> float:
        costs = tally.best_costs
        return float(
            len(costs) > self.jobs and costs[-1] >= costs[-1 - self.jobs] * (1 - self.gain)
        )


STOP_RULES: dict[str, type[StopRule]] = by_name(Jobs, Stagnation)
