"""Tabu search over rows (Glover, 1989)."""

from collections import deque

from pydantic import Field

from ateam.agents.base import Agent
from ateam.evaluators.walk import Walk


class TabuRows(Agent):
    """Take the best row move of a batch, even uphill. Recently moved rows may not move again."""

    name = "tabu-rows"
    searches = ("rows",)

    tenure: int = Field(4, ge=0)
    """How many recently moved rows are tabu."""
    within_clusters: bool = False
    """Swap a row only for another of its cluster."""

    def improve(self, walk: Walk) -> None:
        tabu: deque[int] = deque(maxlen=self.tenure)
        while True:
            candidates = walk.propose("rows", tabu=tabu, within_clusters=self.within_clusters)
            if move := next(walk.price(candidates), None):
                walk.take(move)
                tabu.extend(move.rows)
            elif tabu:
                tabu.popleft()
