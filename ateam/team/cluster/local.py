"""The one way in which Ray is started: on this machine's loopback interface alone.

Left to itself, Ray asks cloud metadata services where it is, finds its address through a public
one, and listens on every interface. A keeper process starts it with all that switched off, so
that the caller's process is not changed, and ends it when the pipe from the caller closes.
"""

import secrets
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, Self

from ateam.team.children import reap, receive, send, start_python

LOOPBACK_ONLY = {
    "RAY_ENABLE_AUTO_CONNECT": "0",  # else a call to Ray after its shutdown starts a new one
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Linux heeds it too
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}


class Node(NamedTuple):
    cores: int
    resources: Sequence[str] = ()
    """Names of custom resources."""


class LocalCluster:
    """A private Ray cluster, whose first node is its head. Use it in a `with` block.

    `tuning` holds Ray's own system settings.
    """

    def __init__(self, nodes: Sequence[Node], tuning: Mapping[str, Any] | None = None) -> None:
        self.credentials = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        """The environment that a process needs to join."""
        self.keeper = start_python("ateam.team.cluster.keeper", LOOPBACK_ONLY | self.credentials)
        send(self.keeper.stdin, (list(nodes), dict(tuning or {})))

    @property
    def address(self) -> str:
        """Waits until the cluster is up."""
        return self._started[0]

    @property
    def folder(self) -> str:
        """The cluster's RAY_TMPDIR, which goes when the cluster does."""
        return self._started[1]

    def add_node(self, node: Node) -> str:
        """Start one more node, and return its id."""
        return str(self._ask("add", node))

    def kill_node(self, node_id: str) -> None:
        """End a node's processes without warning, as a power cut would."""
        self._ask("kill", node_id)

    def close(self) -> None:
        with suppress(OSError, ValueError):
            send(self.keeper.stdin, None)
        with suppress(subprocess.TimeoutExpired):
            self.keeper.wait(60)
        reap(self.keeper)

    @cached_property
    def _started(self) -> tuple[str, str]:
        address, folder = self._answer()
        return address, folder

    def _ask(self, *request: Any) -> Any:
        assert self._started
        send(self.keeper.stdin, request)
        return self._answer()

    def _answer(self) -> Any:
        try:
            answer = receive(self.keeper.stdout)
        except EOFError:
            answer = RuntimeError("its process has ended")
        if isinstance(answer, Exception):
            raise RuntimeError(f"Ray could not be started on this machine: {answer}")
        return answer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
