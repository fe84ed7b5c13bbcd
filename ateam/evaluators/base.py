"""The interface that scores selections."""

from abc import abstractmethod

import numpy as np

from ateam.evaluators.objective import Objective
from ateam.evaluators.pricer import Pricer
from ateam.memory.selection import Selection
from ateam.plugins import Plugin


class Evaluator(Plugin):
    """Scores selections. Only `loss` has to be written; a Pricer of its own makes it faster.

    Work is counted in ticks: nanoseconds as a rule expects them, never as a clock measures
    them, so that a seed repeats.
    """

    @abstractmethod
    def loss(self, objective: Objective, selection: Selection) -> float:
        """The selection's loss, from 0 to 1; infinite if it cannot be scored. Deterministic."""

    def loss_work(self, objective: Objective, selection: Selection) -> int:
        """The work of one call to `loss`."""
        return 500_000

    def job_work(self, objective: Objective) -> int:
        """The budget of one job."""
        return 20_000_000

    def job_share(self, objective: Objective) -> float:
        """The share of the usual number of jobs that a search can afford, if jobs are slow."""
        return 1.0

    def suits_threads(self, objective: Objective) -> bool:
        """Whether jobs leave the GIL free for long enough that several threads gain time."""
        return True

    def starts(self, objective: Objective, rng: np.random.Generator) -> Selection | None:
        """A promising first selection, if this evaluator knows of one."""
        return None

    def pricer(
        self, objective: Objective, selection: Selection, rng: np.random.Generator
    ) -> Pricer:
        """The state of one walk, which starts at `selection`."""
        return Pricer(self, objective, selection, rng)
