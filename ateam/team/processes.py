"""Worker processes for plain-Python tasks, which threads would run one at a time.

They are started afresh, because a fork of a process with threads can hang, and they end as soon
as the pipe from their parent closes, however the parent ended.
"""

import os
import queue
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from ateam.classifiers.quiet import quietly
from ateam.team.children import reap, receive, reply_pipe, send, start_python
from ateam.team.errand import CLOSED
from ateam.team.parcels import Packer, Parcel, Unpacker, reply_to, value_or_error

ATTEMPTS = 3
"""How often a task or job is begun before the death of its process is blamed on it."""


class Processes:
    """Up to `workers` processes, started when first needed and kept until `close`."""

    def __init__(self, workers: int) -> None:
        self.packer = Packer(lambda data: data)
        self._workers = workers
        self._idle: list[subprocess.Popen[bytes]] = []
        self._all: set[subprocess.Popen[bytes]] = set()
        self._lock = threading.Lock()
        self._closed = False

    def run(
        self, function: Callable[[Any], Any], items: Sequence[Any]
    ) -> Iterator[tuple[int, Any]]:
        waiting = deque(enumerate(items))
        ended: queue.SimpleQueue[tuple[int, Any]] = queue.SimpleQueue()

        def feed() -> None:
            with suppress(IndexError):
                while True:
                    index, item = waiting.popleft()
                    try:
                        answer = value_or_error(self._attempt(self.packer.pack((function, item))))
                    except Exception as error:
                        answer = error
                    ended.put((index, answer))

        try:
            for _ in range(min(self._workers, len(items))):
                threading.Thread(target=feed, daemon=True).start()
            for _ in items:
                answer = ended.get()
                if self._closed:
                    raise RuntimeError(CLOSED)
                yield answer
        finally:
            waiting.clear()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._all:
            reap(process)

    def _attempt(self, parcel: Parcel) -> bytes:
        for _ in range(ATTEMPTS):
            process = self._take()
            try:
                # Parts are sent only when the worker asks for them by name.
                send(process.stdin, parcel._replace(parts={name: name for name in parcel.parts}))
                while isinstance(reply := receive(process.stdout), str):
                    send(process.stdin, parcel.parts[reply])
            except (EOFError, OSError):
                reap(process)
            else:
                self._idle.append(process)
                return bytes(reply)
        raise RuntimeError(f"The task's process died {ATTEMPTS} times. Is memory short?")

    def _take(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise RuntimeError(CLOSED)
            if self._idle:
                return self._idle.pop()
            self._all.add(process := start_python(__name__, {}))
            return process


def run_task(unpacker: Unpacker, parcel: Parcel) -> bytes:
    """The reply to a parcel of a function and its argument."""

    def run() -> Any:
        function, item = unpacker.unpack(parcel)
        with quietly():
            return function(item)

    return reply_to(run)


def serve() -> None:
    """A worker's life."""
    replies, inbox = reply_pipe(), queue.SimpleQueue[Any]()

    def listen() -> None:
        with suppress(EOFError):
            while True:
                inbox.put(receive(sys.stdin.buffer))
        os._exit(0)

    def fetch(name: str) -> bytes:
        send(replies, name)
        return bytes(inbox.get())

    threading.Thread(target=listen, daemon=True).start()
    unpacker = Unpacker(fetch, Path(gettempdir()) / f"ateam-{os.urandom(8).hex()}")
    with suppress(BrokenPipeError):
        while True:
            send(replies, run_task(unpacker, inbox.get()))
    os._exit(0)
