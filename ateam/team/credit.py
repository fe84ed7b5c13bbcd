"""Gives more jobs to the agents that are paying off."""

from collections.abc import Mapping

FLOOR = 0.1
"""No agent's claim falls below this, against 1 for an agent whose every job sets a record."""
MEMORY = 0.6


class Credit:
    """Deals jobs out in proportion to each agent's priority and recent success, without chance."""

    def __init__(self, priorities: Mapping[int, float]) -> None:
        self._priorities = priorities
        self._success = dict.fromkeys(priorities, 0.5)
        self._claims = dict.fromkeys(self._success, 0.0)

    def next_agent(self) -> int:
        """The agent with the largest unmet claim; the earlier among equals."""
        shares = {
            agent: priority * (FLOOR + self._success[agent])
            for agent, priority in self._priorities.items()
        }
        for agent, share in shares.items():
            self._claims[agent] += share
        chosen = max(self._claims, key=self._claims.__getitem__)
        self._claims[chosen] -= sum(shares.values())
        return chosen

    def reward(self, agent: int, success: float) -> None:
        """Take note of how a job went, from 0 to 1."""
        if agent in self._success:
            self._success[agent] += (1 - MEMORY) * (success - self._success[agent])
