"""Objects that stay where they were built, and are called from afar."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import Any

Call = Callable[[str, tuple[Any, ...], dict[str, Any]], Future[Any]]


class Handle:
    """Has the methods of a hosted object, each of which returns a Future.

    Calls run one at a time, in order. If the object could not be built, each raises that error.
    """

    def __init__(self, call: Call) -> None:
        self._call = call

    def __getattr__(self, method: str) -> Callable[..., Future[Any]]:
        if method.startswith("_"):
            raise AttributeError(method)
        return lambda *args, **options: self._call(method, args, options)


def host_here(
    cls: Callable[..., Any], args: Sequence[Any], cores: threading.Semaphore | None
) -> Handle:
    """A plain object. Calls run on threads that share `cores`, or else in the calling thread."""
    queue, last = threading.Lock(), list[Future[Any]]()

    def submit(action: Callable[[], Any]) -> Future[Any]:
        future: Future[Any] = Future()
        with queue:
            before, last[:] = last[:], [future]

        def run_in_turn(cores: threading.Semaphore) -> None:
            wait(before)
            with cores:
                settle(future, action)

        if cores:
            threading.Thread(target=run_in_turn, args=[cores], daemon=True).start()
        else:
            settle(future, action)
        return future

    built = submit(lambda: cls(*args))
    return Handle(
        lambda method, args, options: submit(
            lambda: getattr(built.result(), method)(*args, **options)
        )
    )


def settle(future: Future[Any], action: Callable[[], Any]) -> None:
    """Give the future what `action` returns or raises, unless it was cancelled."""
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(action())
        except Exception as error:
            future.set_exception(error)
