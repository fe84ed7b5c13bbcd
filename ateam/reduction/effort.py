"""How much each kind of search gets to do."""

from typing import NamedTuple

from ateam.settings import Effort


class Budget(NamedTuple):
    jobs: int
    population: int
    job_scale: float
    """A job's work, as a multiple of what the evaluator asks for."""
    rows: int
    """How many rows score a selection, at the least, if the table has them."""


class Budgets(NamedTuple):
    pilot: Budget
    """Tries one scaling."""
    validation: Budget
    """Tries one size in one fold."""
    final: Budget


MOST_FAST_JOBS = 24
"""What the fast final search for 1-NN grows to on a large table."""

BUDGETS: dict[Effort, Budgets] = {
    "fast": Budgets(Budget(1, 1, 0.5, 2000), Budget(2, 2, 0.7, 4000), Budget(8, 3, 1, 6000)),
    "normal": Budgets(Budget(3, 3, 1, 4000), Budget(6, 3, 1, 8000), Budget(60, 6, 1, 16_000)),
    "thorough": Budgets(Budget(6, 4, 1, 8000), Budget(20, 4, 1, 16_000), Budget(200, 8, 2, 50_000)),
}
