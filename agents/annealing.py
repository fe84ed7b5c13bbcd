"""Simulated annealing over rows and columns (Kirkpatrick, Gelatt and Vecchi, 1983)."""

from pydantic import Field

from ateam.agents.base import Agent
from ateam.agents.steps import descend
from ateam.evaluators.walk import Walk


class Annealing(Agent):
    """Accept uphill moves by Metropolis's rule, cooling within a job and from job to job."""

    name = "annealing"

    heat: float = Field(0.5, ge=0)
    """The first temperature, as a share of the cost that falls to one kept row."""
    column_share: float = Field(0.2, ge=0, le=1)
    """The share of the work that goes to columns."""
    within_clusters: bool = False
    """Swap a row only for another of its cluster."""

    def improve(self, walk: Walk) -> None:
        hottest = self.heat * (1 - walk.stage) * min(walk.cost, 1) / len(walk.rows)

        def temperature() -> float:
            return hottest * max(0.0, 1 - walk.progress / 0.8)

        descend(walk, 1.0, self.column_share, temperature, self.within_clusters)
