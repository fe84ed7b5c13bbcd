"""The solution manager, which owns the populations of every open search."""

from collections.abc import Iterable

from ateam.team.course import Course
from ateam.team.jobs import Job, JobResult
from ateam.team.search import Search


class SolutionManager:
    """Hands out jobs and takes results in. A plain class: runtimes guard it or wrap it."""

    def __init__(self) -> None:
        self.courses: dict[str, Course] = {}

    def open(self, search: Search, past: Iterable[JobResult] = ()) -> None:
        """Begin a search, or go on from its `past` results."""
        self.courses[search.name] = Course(search, past)

    @property
    def n_waiting(self) -> int:
        return sum(len(course.waiting) for course in self.courses.values())

    def next_job(self) -> Job | None:
        """A job of the oldest search that has one waiting."""
        for course in self.courses.values():
            if course.waiting:
                return course.waiting.popleft()
        return None

    def deliver(self, result: JobResult) -> bool:
        """Take a result in, unless it came before or its search is closed. Says whether it did."""
        course = self.courses.get(result.search)
        return course is not None and course.deliver(result)

    def close(self, name: str) -> None:
        self.courses.pop(name, None)
