"""A bounded set of solutions under one objective."""

from bisect import insort
from dataclasses import dataclass, field

import numpy as np

from ateam.memory.policies import PickPolicy, PickRandom, ReplacePolicy, ReplaceWorst
from ateam.memory.selection import Solution


@dataclass
class Population:
    """At most `capacity` solutions, best first, with no selection twice."""

    capacity: int
    pick_policy: PickPolicy = field(default_factory=PickRandom)
    replace_policy: ReplacePolicy = field(default_factory=ReplaceWorst)
    solutions: list[Solution] = field(default_factory=list)

    def pick(self, rng: np.random.Generator) -> Solution:
        """A solution to improve."""
        return self.solutions[self.pick_policy.pick(tuple(self.solutions), rng)]

    def pick_other(self, solution: Solution, rng: np.random.Generator) -> Solution:
        """Any solution but this one, if there is another."""
        others = [held for held in self.solutions if held is not solution] or [solution]
        return others[rng.integers(len(others))]

    def offer(self, newcomer: Solution) -> bool:
        """Admit the newcomer if there is room or the policy makes some. Says whether it did."""
        if any(held.selection == newcomer.selection for held in self.solutions):
            return False
        if len(self.solutions) >= self.capacity:
            leaving = self.replace_policy.replace(tuple(self.solutions), newcomer)
            if leaving is None:
                return False
            del self.solutions[leaving]
        insort(self.solutions, newcomer, key=lambda solution: solution.cost)
        return True
