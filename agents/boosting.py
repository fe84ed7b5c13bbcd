"""Search under reweighted rows, as AdaBoost trains (Freund and Schapire, 1997)."""

from pydantic import Field

from ateam.agents.base import Agent
from ateam.agents.steps import descend
from ateam.evaluators.walk import Walk


class Boosting(Agent):
    """Weight misclassified rows up and search for a while; then settle under the true weights."""

    name = "boosting"

    boost: float = Field(1.0, ge=0)
    """The extra weight of a misclassified row."""

    def improve(self, walk: Walk) -> None:
        weights = walk.objective.weights * (1 + self.boost * walk.row_losses())
        boosted = walk.detour(walk.objective.but(weights=weights))
        descend(boosted, until=0.35)
        walk.jump(boosted.selection)
        descend(walk)
