"""Large-neighbourhood search (Shaw, 1998)."""

from pydantic import Field

from ateam.agents.base import Agent
from ateam.agents.steps import by_distance, descend
from ateam.evaluators.walk import Walk


class Rebuild(Agent):
    """Destroy the kept rows of one region, and repair the selection greedily."""

    name = "rebuild"
    searches = ("rows",)

    share: float = Field(0.3, gt=0, le=1)
    """The most of the kept rows that go at once."""

    def improve(self, walk: Walk) -> None:
        while True:
            rows, _ = by_distance(walk, walk.rows, walk.rng.choice(walk.rows))
            destroyed = 2 + walk.rng.integers(int(self.share * len(rows)) + 1)
            walk.jump(walk.objective.repair(rows[destroyed:], walk.columns, walk.rng))
            descend(walk, walk.progress + 0.3, column_share=0)
            walk.jump(walk.best.selection)
