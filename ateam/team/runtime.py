"""What carries searches out."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Self, TypeVar

from ateam.team.checkpoint import Checkpoint
from ateam.team.errand import Errand
from ateam.team.search import Outcome, Search

CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")

Item = TypeVar("Item")
Value = TypeVar("Value")
Watch = Callable[[Search, Outcome], None]
"""Is told now and then how a search stands, and once more when it ends or is cut short."""


class Runtime(ABC):
    """Use it in a `with` block. Several threads may call `solve` at once."""

    def __init__(self, workers: int, checkpoint: Checkpoint | None) -> None:
        self.workers = workers
        self._checkpoint = checkpoint
        self._serials = count()

    def solve(self, searches: Sequence[Search], watch: Watch | None = None) -> list[Outcome]:
        """Run the searches side by side until each is finished."""
        errands = [self._errand(search) for search in searches]

        def report() -> None:
            for search, errand in zip(searches, errands, strict=True):
                if watch:
                    watch(search, errand.outcome)

        try:
            self._open(errands)
            while not Errand.over(errands):
                self._advance(errands)
                report()
        finally:
            self._withdraw(errands)
            report()
        for errand in errands:
            if errand.failure:
                raise errand.failure
        return [errand.outcome for errand in errands]

    def side_by_side(self, task: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
        """`task` of each item, from several threads, so that their searches share the workers."""
        if self.workers == 1 or len(items) < 2:
            return [task(item) for item in items]
        with ThreadPoolExecutor(self.workers) as threads:
            try:
                return list(threads.map(task, items))
            except BaseException:
                self.close()
                raise

    @abstractmethod
    def tasks(
        self,
        function: Callable[[Item], Value],
        items: Iterable[Item],
        places: Sequence[str | None] | None = None,
    ) -> Iterator[tuple[int, Value | Exception]]:
        """Each item's index and what `function` returned or raised for it, as they end.

        A task has one core, perhaps in another process. `places` names for each item the custom
        resource of the Ray node that it has to run on.
        """

    @abstractmethod
    def share(self, value: Value) -> Value:
        """Return `value`, which from now on travels only once, in however many tasks it is held.

        Nobody may change it afterwards.
        """

    @abstractmethod
    def close(self) -> None:
        """End the workers. A `solve` that is under way in another thread raises."""

    @abstractmethod
    def _open(self, errands: Sequence[Errand]) -> None:
        """Hand the searches to the manager."""

    @abstractmethod
    def _advance(self, errands: Sequence[Errand]) -> None:
        """Let the searches run for a moment, and bring their outcomes up to date."""

    @abstractmethod
    def _withdraw(self, errands: Sequence[Errand]) -> None:
        """Take the searches from the manager, finished or not."""

    def _errand(self, search: Search) -> Errand:
        # Under a name of its own, a search cannot get the late results of an earlier one.
        renamed = replace(search, name=str(next(self._serials)))
        if self._checkpoint is None:
            return Errand(renamed, [])
        checkpoint, key = self._checkpoint, self._checkpoint.key(search)
        return Errand(renamed, checkpoint.past(key), lambda new: checkpoint.record(key, new))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_runtime(
    workers: int | None = None, ray: str | None = None, checkpoint: Checkpoint | None = None
) -> Runtime:
    """The runtime that the settings ask for. `ray` is None, "local", "auto" or an address."""
    if ray is None:
        from ateam.team.threads import ThreadRuntime

        return ThreadRuntime(workers or usable_cores(), checkpoint)
    from ateam.team.cluster.connection import connect

    connection = connect(ray, workers or usable_cores())
    try:
        from ateam.team.cluster.runtime import RayRuntime

        return RayRuntime(workers, checkpoint, connection)
    except BaseException:
        connection.close()
        raise


def usable_cores() -> int:
    """The cores that this process may use, which an affinity mask or a container can limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    try:
        quota, period = map(int, CPU_QUOTA.read_text().split())
    except (OSError, ValueError):  # no control group, or a quota of "max"
        return cores or 1
    return min(cores or 1, -(-quota // period))
