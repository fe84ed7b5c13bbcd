"""Tabu search over columns (Glover, 1989)."""

from collections import deque

from pydantic import Field

from ateam.agents.base import Agent
from ateam.evaluators.walk import Walk


class TabuColumns(Agent):
    """Take the best add, drop or swap of a column, even uphill. Recent ones may not move again."""

    name = "tabu-columns"
    searches = ("columns",)

    tenure: int = Field(3, ge=0)
    """How many recently moved columns are tabu."""

    def improve(self, walk: Walk) -> None:
        tabu: deque[int] = deque(maxlen=self.tenure)
        while True:
            if move := next(walk.price(walk.propose("columns", tabu=tabu)), None):
                walk.take(move)
                tabu.extend(move.columns)
            elif tabu:
                tabu.popleft()
