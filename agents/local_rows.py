"""Simple local search over rows."""

from ateam.agents.base import Agent
from ateam.evaluators.walk import Walk


class LocalRows(Agent):
    """Add, drop or swap a row whenever that lowers the cost."""

    name = "local-rows"
    searches = ("rows",)

    within_clusters: bool = False
    """Swap a row only for another of its cluster."""

    def improve(self, walk: Walk) -> None:
        while True:
            walk.sweep(walk.propose("rows", within_clusters=self.within_clusters))
