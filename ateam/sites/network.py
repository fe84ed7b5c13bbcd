"""The one way to reach a site. Whatever passes is serialised here, and its bytes are counted."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

import cloudpickle

from ateam.errors import InputError
from ateam.sites.journal import Exchange, Replies
from ateam.team.runtime import Runtime

Reply = TypeVar("Reply")


class Site(NamedTuple):
    name: str
    source: Any
    """A file's Path, or a table in memory. Only a task at the site opens it."""
    resource: str | None = None
    """The custom resource of the site's Ray node."""


class Network:
    """Each request is a task of its own, which reads the site's table and then lets go of it.

    So a process holds one part at a time, and a task whose process dies can begin again.
    """

    def __init__(self, sites: Sequence[Site], runtime: Runtime) -> None:
        self.sites, self._runtime = sites, runtime
        self.sent = [Counter[str]() for _ in sites]
        """For each site, the bytes that left it, by what they held."""
        self.received = [0] * len(sites)
        self.replies: dict[str, dict[int, Any]] = {}
        """By what they hold, the sites' replies so far to the latest such request."""
        self.journal: Replies | None = None
        """Once it is set, it keeps every reply, and answers for the tasks that it holds."""
        self._questions = 0
        """A checksum of all that was asked: under a time limit a resumed run may ask otherwise."""
        self._stamps: dict[int, tuple[int, int] | None] = {}

    @property
    def waves(self) -> int:
        """How many sites a worker serves in turn."""
        return -(-len(self.sites) // self._runtime.workers)

    def ask(
        self,
        function: Callable[..., Reply],
        arguments: Mapping[int, Sequence[Any]],
        holds: str = "summaries",
    ) -> list[Reply]:
        """`function(source, *arguments[site])` at each of these sites."""
        self._questions = crc32(function.__name__.encode(), self._questions)
        keys = {at: f"site {at} {function.__name__} {self._questions:08x}" for at in arguments}
        replies = self.replies[holds] = {}

        def take(at: int, exchange: Exchange) -> None:
            self.received[at] += exchange.received
            self.sent[at][holds] += exchange.sent
            replies[at] = exchange.reply

        for at, key in keys.items():
            for exchange in self.journal.past(key) if self.journal else ():
                take(at, exchange)
        missing = {at: given for at, given in arguments.items() if at not in replies}
        for at, exchange in self._exchanges(function, missing):
            take(at, self.journal.record(keys[at], exchange) if self.journal else exchange)
        return [replies[at] for at in arguments]

    def _exchanges(
        self, function: Callable[..., Any], arguments: Mapping[int, Sequence[Any]]
    ) -> Iterator[tuple[int, Exchange]]:
        """With each of these sites, as they end."""
        asked = list(arguments)
        requests = [
            (self.sites[at].source, cloudpickle.dumps((function, arguments[at]))) for at in asked
        ]
        places = [self.sites[at].resource for at in asked]
        for index, answer in self._runtime.tasks(_serve, requests, places):
            at = asked[index]
            if isinstance(answer, InputError):
                raise InputError(f"{self.sites[at].name}: {answer}") from answer
            if isinstance(answer, Exception):
                answer.add_note(f"This happened at {self.sites[at].name}.")
                raise answer
            stamp, reply = pickle.loads(answer)
            if self._stamps.setdefault(at, stamp) != stamp:
                raise InputError(f"{self.sites[at].name}: The file changed during the run.")
            yield at, Exchange(reply, len(answer), len(requests[index][1]))


def _serve(request: tuple[Any, bytes]) -> bytes:
    source, message = request
    function, arguments = pickle.loads(message)
    reply, stamp = function(source, *arguments), None
    if isinstance(source, Path):
        status = source.expanduser().stat()
        stamp = status.st_size, status.st_mtime_ns
    return bytes(cloudpickle.dumps((stamp, reply)))
