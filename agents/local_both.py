"""Local search over rows and columns together."""

from itertools import islice

from pydantic import Field

from ateam.agents.base import Agent
from ateam.agents.steps import descend
from ateam.evaluators.walk import Walk


class LocalBoth(Agent):
    """Change a column, let the rows adapt, and go back if the two together did not pay.

    The rows have adapted to the columns, so a good column move often looks bad on its own.
    """

    name = "local-both"

    breadth: int = Field(6, ge=1)
    """The column move is one of the cheapest so many."""
    repair: float = Field(0.2, gt=0, le=1)
    """The share of a job that the rows get to adapt."""
    within_clusters: bool = False
    """Swap a row only for another of its cluster."""

    def improve(self, walk: Walk) -> None:
        while True:
            if moves := list(islice(walk.price(walk.propose("columns")), self.breadth)):
                walk.take(moves[0 if moves[0].delta < 0 else walk.rng.integers(len(moves))])
            until = walk.progress + self.repair
            descend(walk, until, column_share=0, within_clusters=self.within_clusters)
            walk.jump(walk.best.selection)
