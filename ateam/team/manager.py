"""The solution manager, which owns the populations of every open search."""

from ateam.team.course import Course
from ateam.team.jobs import Job, JobResult
from ateam.team.search import Outcome, Search


class SolutionManager:
    """Hands out jobs and takes results in. A plain class: runtimes guard it or wrap it."""

    def __init__(self) -> None:
        self.courses: dict[str, Course] = {}

    def open(self, search: Search) -> None:
        self.courses[search.name] = Course(search)

    def next_job(self) -> Job | None:
        """A job of the oldest search that has one waiting."""
        for course in self.courses.values():
            if course.waiting:
                return course.waiting.popleft()
        return None

    def deliver(self, result: JobResult) -> None:
        """Take a result in. One that came before, or whose search is closed, is ignored."""
        if course := self.courses.get(result.search):
            course.deliver(result)

    def outcome(self, name: str) -> Outcome:
        return self.courses[name].outcome()

    def close(self, name: str) -> None:
        self.courses.pop(name, None)
