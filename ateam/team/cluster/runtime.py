"""The Ray runtime: the manager and the agents are actors, on one machine or many."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from typing import Any

import ray
from ray.exceptions import RayError

from ateam.team.checkpoint import Checkpoint
from ateam.team.cluster import actors, placement
from ateam.team.cluster.supervisor import Supervisor
from ateam.team.errand import CLOSED, WATCH_SECONDS, Errand
from ateam.team.parcels import Packer, Parcel, value_or_error
from ateam.team.processes import ATTEMPTS
from ateam.team.runtime import Item, Runtime, Value


class RayRuntime(Runtime):
    """Starts no actor before it is needed, and ends only its own. It closes `connection`."""

    def __init__(
        self, workers: int | None, checkpoint: Checkpoint | None, connection: ExitStack
    ) -> None:
        super().__init__(
            workers or max(1, int(sum(placement.cores_by_node().values()))), checkpoint
        )
        self._undo = connection
        self._lock = threading.RLock()
        self._closed = False
        self._packer = Packer(ray.put)
        self._supervisor: Supervisor | None = None
        self._task = ray.remote(num_cpus=placement.TASK_CORES, max_retries=ATTEMPTS - 1)(
            actors.task
        )
        self._running: dict[Future[bytes], Any] = {}
        """Tasks, each with Ray's reference to it."""
        self._tried: set[str | None] = set()

    def tasks(
        self,
        function: Callable[[Item], Value],
        items: Iterable[Item],
        places: Sequence[str | None] | None = None,
    ) -> Iterator[tuple[int, Value | Exception]]:
        self._check_open()
        items = list(items)
        queues: dict[str | None, deque[tuple[int, Item]]] = {}
        for entry, place in zip(enumerate(items), places or [None] * len(items), strict=True):
            queues.setdefault(place, deque()).append(entry)
        options = {place: placement.pinned(place) for place in queues}
        self._try_places(options)
        running: dict[Future[bytes], tuple[int, str | None]] = {}
        unsendable: list[tuple[int, Exception]] = []

        def begin(place: str | None) -> None:
            while queues[place]:
                index, item = queues[place].popleft()
                try:
                    parcel = self._pack((function, item))
                except Exception as error:
                    unsendable.append((index, error))
                else:
                    running[self._submit(parcel, options[place])] = index, place
                    return

        try:
            for place in queues:
                for _ in range(min(self.workers, placement.cores_at(place))):
                    begin(place)
            while running:
                ended = wait(running, WATCH_SECONDS, FIRST_COMPLETED).done
                self._check_open()
                for task in ended:
                    index, place = running.pop(task)
                    self._cancel([task])
                    begin(place)
                    yield index, _task_answer(task)
            yield from unsendable
        finally:
            self._cancel(running)

    def share(self, value: Value) -> Value:
        self._packer.share(value)
        return value

    def close(self) -> None:
        with self._lock:
            if not self._closed:
                try:
                    self._cancel(list(self._running))
                finally:
                    self._closed = True
                    self._packer = Packer(ray.put)  # lets go of the tables in the object store
                    self._undo.close()

    def _open(self, errands: Sequence[Errand]) -> None:
        with self._lock:
            self._check_open()
            if self._supervisor is None:
                self._supervisor = Supervisor(self.workers)
                self._undo.callback(self._supervisor.close)
            self._supervisor.open(errands, [self._pack(errand.search) for errand in errands])

    def _advance(self, errands: Sequence[Errand]) -> None:
        assert self._supervisor
        self._supervisor.wait(errands)

    def _withdraw(self, errands: Sequence[Errand]) -> None:
        if self._supervisor:
            self._supervisor.withdraw(errands)

    def _check_open(self) -> None:
        """Any call to Ray after its shutdown would start a new Ray, and not on loopback alone."""
        if self._closed:
            raise RuntimeError(CLOSED)

    def _pack(self, value: Any) -> Parcel:
        with self._lock:
            self._check_open()
            return self._packer.pack(value)

    def _submit(self, parcel: Parcel, options: dict[str, Any]) -> Future[bytes]:
        with self._lock:
            self._check_open()
            reference = self._task.options(**options).remote(parcel)
            task: Future[bytes] = reference.future()
            self._running[task] = reference
            return task

    def _cancel(self, tasks: Iterable[Future[bytes]]) -> None:
        """Forget these tasks, and end those that are still running."""
        with self._lock:
            for task in tasks:
                if (reference := self._running.pop(task, None)) and not task.done():
                    ray.cancel(reference, force=True)

    def _try_places(self, options: dict[str | None, dict[str, Any]]) -> None:
        """A long task and one that never starts look alike, so an empty one goes first."""
        new = [place for place in options if place not in self._tried]
        trials = [self._submit(self._pack((bool, None)), options[place]) for place in new]
        try:
            if wait(trials, placement.PLACING_SECONDS).not_done:
                raise placement.no_room("a task")
            self._check_open()
            for trial in trials:
                trial.result()
        except RayError as error:
            raise placement.cannot_start(error) from error
        finally:
            self._cancel(trials)
        self._tried.update(new)


def _task_answer(task: Future[bytes]) -> Any:
    if error := task.exception():
        return RuntimeError(f"The task's process died {ATTEMPTS} times. Ray says: {error}")
    return value_or_error(task.result())
