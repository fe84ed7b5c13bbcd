"""Gives more jobs to the agents that are paying off."""

from collections.abc import Mapping
from math import inf

FLOOR = 0.05
"""No agent's claim falls below this, against 1 for an agent whose jobs gain the most."""
MEMORY = 0.5
YARDSTICK_MEMORY = 0.8
"""Gains shrink as a search goes on, so each is measured by the largest recent one."""


class Credit:
    """Deals jobs out in proportion to each agent's priority and recent success, without chance."""

    def __init__(self, priorities: Mapping[int, float]) -> None:
        self._priorities = priorities
        self._success = dict.fromkeys(priorities, 0.5)
        self._yardstick = 0.0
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

    def reward(self, agent: int, gain: float) -> None:
        """Take note of by how much a job lowered the cost."""
        if agent in self._success:
            gain = gain if 0 < gain < inf else 0.0
            self._yardstick = max(gain, YARDSTICK_MEMORY * self._yardstick)
            success = gain and gain / self._yardstick
            self._success[agent] += (1 - MEMORY) * (success - self._success[agent])
