"""Says why the first run is slow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from numba.core import event

NOTICE = "Compiling the {} kernels. This happens once; later runs reuse them."
UNCACHED = "Compiling the {} kernels. To do so only once, set NUMBA_CACHE_DIR to a folder."
SLOW_PARTS = {"ateam.evaluators.nearest.neighbours": "search", "ateam.classifiers.growing": "tree"}
"""By the module that compiles first. A kernel that only some tables need takes a second or two."""


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, remark: Callable[[str], None]) -> None:
        self._remark, self._unannounced = remark, dict(SLOW_PARTS)

    def on_start(self, happening: event.Event) -> None:
        kernel = happening.data["dispatcher"]
        if part := self._unannounced.pop(kernel.py_func.__module__, None):
            self._remark((NOTICE if kernel.stats.cache_path else UNCACHED).format(part))

    def on_end(self, happening: event.Event) -> None:
        pass


@contextmanager
def announcing_compilation(remark: Callable[[str], None]) -> Iterator[None]:
    """Numba sends this event only for a kernel that its cache on disk lacks."""
    with event.install_listener("numba:compile", _Announcer(remark)):
        yield
