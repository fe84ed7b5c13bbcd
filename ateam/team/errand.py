"""A search while a runtime is carrying it out."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ateam.team.jobs import JobResult
from ateam.team.search import Outcome, Search

WATCH_SECONDS = 0.1
"""How often an outcome is brought up to date."""
CLOSED = "The runtime is closed."


@dataclass(eq=False)
class Errand:
    """What the caller's process knows of a search. It is enough to rebuild a lost manager."""

    search: Search
    results: list[JobResult]
    """In the order in which the manager took them in."""
    journal: Callable[[JobResult], None] | None = None
    outcome: Outcome = Outcome((), (), 0.0, False)  # noqa: RUF009 - immutable
    failure: BaseException | None = None
    began: float = field(default_factory=time.monotonic)

    def record(self, result: JobResult) -> None:
        self.results.append(result)
        if self.journal:
            self.journal(result)

    def fail(self, error: BaseException) -> None:
        self.failure = self.failure or error

    @staticmethod
    def over(errands: Sequence["Errand"]) -> bool:
        """Whether all are finished, or one has failed."""
        failed = any(errand.failure for errand in errands)
        return failed or all(errand.outcome.finished for errand in errands)
