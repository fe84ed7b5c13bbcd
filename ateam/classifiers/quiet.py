"""Running other people's numerical code silently and on one thread, from many threads at once."""

import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any

import numpy as np


class _Shared:
    """Warning filters and BLAS threads belong to the process: the last to leave restores them."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._inside = 0
        self._undo = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._undo.enter_context(warnings.catch_warnings(action="ignore"))
            self._inside += 1
            for pool in _pools("blas", len(sys.modules)):
                _limit(pool, self._undo)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._undo.close()


_SHARED = _Shared()


@contextmanager
def quietly() -> Iterator[None]:
    """No warnings, and one thread for BLAS and OpenMP, so that sums repeat."""
    with _SHARED, np.errstate(all="ignore"), ExitStack() as undo:
        for pool in _pools("openmp", len(sys.modules)):  # this limit is the thread's own
            _limit(pool, undo)
        yield


def _limit(pool: Any, undo: ExitStack) -> None:
    if (threads := pool.num_threads) != 1:
        undo.callback(pool.set_num_threads, threads)
        pool.set_num_threads(1)


@lru_cache(maxsize=2)
def _pools(kind: str, n_modules: int) -> list[Any]:
    """Looking takes milliseconds, so it is done again only after an import."""
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api=kind).lib_controllers)
