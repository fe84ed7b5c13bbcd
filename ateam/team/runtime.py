"""What carries searches out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from ateam.team.search import Outcome, Search

Item = TypeVar("Item")
Value = TypeVar("Value")
Watch = Callable[[Search, Outcome], None]
"""Is told now and then how a search stands, and once more when it ends or is cut short."""


class Runtime(ABC):
    """Use it in a `with` block. Several threads may call `solve` at once."""

    workers: int

    @abstractmethod
    def solve(self, searches: Sequence[Search], watch: Watch | None = None) -> list[Outcome]:
        """Run the searches side by side until each is finished."""

    @abstractmethod
    def close(self) -> None:
        """End the workers. A `solve` that is under way in another thread raises."""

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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_runtime(workers: int | None = None, ray: str | None = None) -> Runtime:
    """The runtime that the settings ask for."""
    from ateam.team.threads import ThreadRuntime

    return ThreadRuntime(workers)
