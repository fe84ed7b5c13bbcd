"""Says why the first run is slow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from numba.core import event

NOTICE = "Compiling the search kernels. This happens once; later runs start at once."
UNCACHED = "Compiling the search kernels. To do so only once, set NUMBA_CACHE_DIR to a folder."


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, remark: Callable[[str], None]) -> None:
        self._remark, self._first = remark, Lock()

    def on_start(self, happening: event.Event) -> None:
        kernel = happening.data["dispatcher"]
        if kernel.py_func.__module__.startswith("ateam.") and self._first.acquire(blocking=False):
            self._remark(NOTICE if kernel.stats.cache_path else UNCACHED)

    def on_end(self, happening: event.Event) -> None:
        pass


@contextmanager
def announcing_compilation(remark: Callable[[str], None]) -> Iterator[None]:
    """Numba sends this event only for a kernel that its cache on disk lacks."""
    with event.install_listener("numba:compile", _Announcer(remark)):
        yield
