"""How much each kind of search gets to do."""

from typing import NamedTuple

from ateam.settings import Effort

MOST_FAST_JOBS = 24
"""What the fast final search for 1-NN grows to on a large table."""
SHORT_JOB = 40_000_000
"""Ticks. On Ray, the messages for a shorter job cost over a twentieth of it."""
LEAST_TURNS = 5
"""Jobs are not merged if that leaves fewer than so many for each selection of the population."""


class Budget(NamedTuple):
    jobs: int
    population: int
    job_scale: float
    """A job's work, as a multiple of what the evaluator asks for."""
    rows: int
    """How many rows score a selection, at the least, if the table has them."""

    def covering(self, n_rows: int) -> "Budget":
        """With more jobs for a large table, since each tries only a part of its rows."""
        return self._replace(jobs=max(self.jobs, min(n_rows // 100, MOST_FAST_JOBS)))

    def without_short_jobs(self, job_work: int) -> "Budget":
        """The same work in half as many jobs, if they are short and plenty."""
        if self.job_scale * job_work >= SHORT_JOB or self.jobs < 2 * LEAST_TURNS * self.population:
            return self
        return self._replace(jobs=self.jobs // 2, job_scale=2 * self.job_scale)


class Budgets(NamedTuple):
    pilot: Budget
    """Tries one scaling."""
    validation: Budget
    """Tries one size in one fold."""
    final: Budget


BUDGETS: dict[Effort, Budgets] = {
    "fast": Budgets(Budget(1, 1, 0.5, 2000), Budget(2, 2, 0.7, 4000), Budget(8, 3, 1, 6000)),
    "normal": Budgets(Budget(3, 3, 1, 4000), Budget(6, 3, 1, 8000), Budget(60, 6, 1, 16_000)),
    "thorough": Budgets(Budget(6, 4, 1, 8000), Budget(20, 4, 1, 16_000), Budget(200, 8, 2, 50_000)),
}
