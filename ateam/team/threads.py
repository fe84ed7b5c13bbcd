"""The in-process runtime: agents on threads, whose kernels release the GIL."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from ateam.classifiers.quiet import quietly
from ateam.team.checkpoint import Checkpoint
from ateam.team.errand import CLOSED, WATCH_SECONDS, Errand
from ateam.team.jobs import Job, run_job
from ateam.team.manager import SolutionManager
from ateam.team.runtime import Item, Runtime, Value
from ateam.team.search import Search

if TYPE_CHECKING:
    from ateam.team.processes import Processes


class ThreadRuntime(Runtime):
    """With one worker, everything runs in the calling thread and no other is started."""

    def __init__(self, workers: int, checkpoint: Checkpoint | None = None) -> None:
        super().__init__(workers, checkpoint)
        self._manager = SolutionManager()
        self._errands: dict[str, Errand] = {}
        self._lock = threading.RLock()
        self._job_made = threading.Condition(self._lock)
        self._search_ended = threading.Condition(self._lock)
        self._turn = threading.Lock()
        self._closed = False
        self._threads: list[threading.Thread] = []

    def tasks(
        self,
        function: Callable[[Item], Value],
        items: Iterable[Item],
        places: Sequence[str | None] | None = None,
    ) -> Iterator[tuple[int, Value | Exception]]:
        items = list(items)
        if self.workers > 1 and len(items) > 1:
            yield from self._processes.run(function, items)
            return
        for index, item in enumerate(items):
            answer: Value | Exception
            try:
                with quietly():
                    answer = function(item)
            except Exception as error:
                answer = error
            yield index, answer

    def share(self, value: Value) -> Value:
        if self.workers > 1:
            self._processes.packer.share(value)
        return value

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for errand in self._errands.values():
                errand.fail(RuntimeError(CLOSED))
            self._job_made.notify_all()
            self._search_ended.notify_all()
        if "_processes" in vars(self):
            self._processes.close()
        deadline = time.monotonic() + 2  # slow jobs must not hold up Ctrl-C
        for thread in self._threads:
            thread.join(deadline - time.monotonic())

    @cached_property
    def _processes(self) -> "Processes":
        from ateam.team.processes import Processes

        return Processes(self.workers)

    def _open(self, errands: Sequence[Errand]) -> None:
        with self._lock:
            if self._closed:
                raise RuntimeError(CLOSED)
            for errand in errands:
                self._manager.open(errand.search, errand.results)
                self._errands[errand.search.name] = errand
            self._update(errands)
            while self.workers > 1 and len(self._threads) < self.workers:
                thread = threading.Thread(target=self._work, daemon=True)
                thread.start()
                self._threads.append(thread)
            self._job_made.notify_all()

    def _advance(self, errands: Sequence[Errand]) -> None:
        with self._lock:
            job = None if self._threads else self._manager.next_job()
            if job is None:
                self._search_ended.wait_for(lambda: Errand.over(errands), WATCH_SECONDS)
        if job:
            self._do(job)
        self._update(errands)

    def _withdraw(self, errands: Sequence[Errand]) -> None:
        with self._lock:
            self._update(errands)
            for errand in errands:
                self._manager.close(errand.search.name)
                self._errands.pop(errand.search.name, None)

    def _update(self, errands: Iterable[Errand]) -> None:
        with self._lock:
            for errand in errands:
                if course := self._manager.courses.get(errand.search.name):
                    errand.outcome = course.outcome()

    def _work(self) -> None:
        while True:
            with self._lock:
                while not self._closed and not (job := self._manager.next_job()):
                    self._job_made.wait()
                if self._closed:
                    return
            assert job
            self._do(job)

    def _turn_for(self, search: Search) -> AbstractContextManager[object]:
        """Threads that fight over the GIL take up to twice as long as one, so they take turns."""
        return nullcontext() if search.evaluator.suits_threads(search.objective) else self._turn

    def _do(self, job: Job) -> None:
        errand = self._errands.get(job.search)
        if errand is None:
            return
        try:
            with self._turn_for(errand.search):
                if errand.failure:
                    return
                result = run_job(errand.search, job)
            with self._lock:
                if self._manager.deliver(result):
                    errand.record(result)
                    course = self._manager.courses[job.search]
                    self._job_made.notify(len(course.waiting))
                    if course.finished:
                        errand.outcome = course.outcome()
                        self._search_ended.notify_all()
        except BaseException as error:
            with self._lock:
                errand.fail(error)
                self._search_ended.notify_all()
            if not (self._threads or isinstance(error, Exception)):
                raise  # Ctrl-C, though perhaps in a job of another thread's search
