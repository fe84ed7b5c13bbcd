"""The in-process runtime: agents on threads, whose kernels release the GIL."""

import os
import threading
from collections.abc import Sequence

from ateam.team.jobs import run_job
from ateam.team.manager import SolutionManager
from ateam.team.runtime import Runtime, Watch
from ateam.team.search import Outcome, Search

WATCH_SECONDS = 0.1


class ThreadRuntime(Runtime):
    """With one worker, jobs run in the calling thread and no other is started."""

    def __init__(self, workers: int | None = None) -> None:
        self.workers = workers or os.cpu_count() or 1
        self._manager = SolutionManager()
        self._lock = threading.Lock()
        self._job_made = threading.Condition(self._lock)
        self._search_ended = threading.Condition(self._lock)
        self._failure: BaseException | None = None
        self._threads = [
            threading.Thread(target=self._work, daemon=True)
            for _ in range(self.workers if self.workers > 1 else 0)
        ]
        for thread in self._threads:
            thread.start()

    def solve(self, searches: Sequence[Search], watch: Watch | None = None) -> list[Outcome]:
        with self._lock:
            for search in searches:
                self._manager.open(search)
            courses = [self._manager.courses[search.name] for search in searches]
            self._job_made.notify_all()

        def ended() -> bool:
            return bool(self._failure) or all(course.finished for course in courses)

        def report() -> list[Outcome]:
            with self._lock:
                outcomes = [course.outcome() for course in courses]
            if watch:
                for search, outcome in zip(searches, outcomes, strict=True):
                    watch(search, outcome)
            return outcomes

        try:
            while not ended():
                if self._threads:
                    with self._lock:
                        self._search_ended.wait_for(ended, WATCH_SECONDS)
                else:
                    self._do_job()
                if watch:
                    report()
            if self._failure:
                raise self._failure
        finally:
            outcomes = report()
            with self._lock:
                for search in searches:
                    self._manager.close(search.name)
        return outcomes

    def close(self) -> None:
        self._fail(RuntimeError("The runtime is closed."))
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        try:
            while not self._failure:
                self._do_job()
        except BaseException as error:
            self._fail(error)

    def _do_job(self) -> None:
        with self._lock:
            while not (job := self._manager.next_job()):
                if self._failure:
                    return
                self._job_made.wait()
            course = self._manager.courses[job.search]
        result = run_job(course.search, job)
        with self._lock:
            self._manager.deliver(result)
            self._job_made.notify(len(course.waiting))
            if course.finished:
                self._search_ended.notify_all()

    def _fail(self, error: BaseException) -> None:
        with self._lock:
            self._failure = self._failure or error
            self._job_made.notify_all()
            self._search_ended.notify_all()
