"""Says why the first run is slow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock

from numba.core import event

NOTICE = "Compiling the search kernels. This happens once; later runs start at once."


class _Announcer(event.Listener):  # type: ignore[misc]
    def __init__(self, remark: Callable[[str], None]) -> None:
        self._remark, self._first = remark, Lock()

    def on_start(self, happening: event.Event) -> None:
        is_ours = happening.data["dispatcher"].py_func.__module__.startswith("ateam.")
        if is_ours and self._first.acquire(blocking=False):
            self._remark(NOTICE)

    def on_end(self, happening: event.Event) -> None:
        pass


@contextmanager
def announcing_compilation(remark: Callable[[str], None]) -> Iterator[None]:
    """Numba sends this event only for a kernel that its cache on disk lacks."""
    with event.install_listener("numba:compile", _Announcer(remark)):
        yield
