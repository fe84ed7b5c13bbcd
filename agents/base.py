"""What every agent is."""

from abc import abstractmethod
from typing import ClassVar

from pydantic import Field

from ateam.evaluators.walk import Walk
from ateam.plugins import Plugin


class Agent(Plugin):
    """Improves a selection. Its fields are its settings, and it keeps nothing between jobs."""

    searches: ClassVar[tuple[str, ...]] = ("rows", "columns")
    """What it changes. It gets no jobs in a search where none of this is free."""

    priority: float = Field(1, gt=0, allow_inf_nan=False)
    """Its claim on the team's jobs, which its recent success then raises or lowers."""

    @abstractmethod
    def improve(self, walk: Walk) -> None:
        """Move the walk. The job's result is the best selection passed, so an agent may loop
        for ever: the walk ends the job when its budget is spent."""
