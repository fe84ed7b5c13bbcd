"""Checks that a cluster can be joined, before Ray is asked to join it.

Ray tries a wrong address for minutes, deaf to Ctrl-C, and aborts the process if it cannot read a
token. So the check runs in a child process, under a time limit.
"""

import os
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

from ateam.errors import InputError
from ateam.team.children import reap, receive, reply_pipe, send, silence, start_python
from ateam.team.cluster.local import LOOPBACK_ONLY

REACH_SECONDS = 40
_NEEDS_TOKEN = (
    "The Ray cluster at {} needs its token. Set RAY_AUTH_TOKEN, or RAY_AUTH_TOKEN_PATH to a "
    "readable file, and RAY_AUTH_MODE as it is on the cluster."
)
_UNREACHABLE = "Cannot reach a Ray cluster at {}: {}."


def check(address: str) -> None:
    """Raise unless a cluster answers at this address, and has a node on this machine."""
    endpoint = _endpoint(address)
    child, reader = start_python(__name__, LOOPBACK_ONLY), ThreadPoolExecutor(1)
    try:
        send(child.stdin, (address, endpoint))
        complaint = reader.submit(receive, child.stdout).result(REACH_SECONDS)
    except TimeoutError:
        complaint = _UNREACHABLE.format(address, f"no head answered within {REACH_SECONDS} s")
    except EOFError:  # the abort
        complaint = _NEEDS_TOKEN.format(address)
    finally:
        reap(child)
        reader.shutdown()
    if complaint:
        raise InputError(complaint)


def _endpoint(address: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and "/" not in address:
            return parts.hostname, parts.port
    raise InputError(
        f"ray is {address!r}, but has to be local, auto, or the HOST:PORT of a cluster's head. "
        "From outside a cluster, submit the command as a Ray job."
    )


def _complaint(address: str, endpoint: tuple[str, int]) -> str | None:
    socket.create_connection(endpoint).close()  # a closed port need not wait for Ray's retries

    from ray._private.authentication.authentication_token_setup import ensure_token_if_auth_enabled
    from ray._private.services import find_node_ids
    from ray._raylet import GcsClient
    from ray.exceptions import AuthenticationError

    try:
        ensure_token_if_auth_enabled(create_token_if_missing=False)
        nodes = GcsClient(address=address).get_all_node_info()
    except AuthenticationError:
        return _NEEDS_TOKEN.format(address)
    if {node.hex() for node in nodes} & set(find_node_ids()):
        return None
    return (
        f"This machine is no node of the Ray cluster at {address}. Run the command on one, "
        f"or first join with `ray start --address={address} --num-cpus=0`."
    )


def serve() -> None:
    """Answer one check, or end as soon as the caller is gone."""
    replies = reply_pipe()
    silence()
    address, endpoint = receive(sys.stdin.buffer)

    def answer() -> None:
        try:
            complaint = _complaint(address, endpoint)
        except Exception as error:
            complaint = _UNREACHABLE.format(address, getattr(error, "strerror", None) or error)
        send(replies, complaint)

    threading.Thread(target=answer, daemon=True).start()
    sys.stdin.buffer.read()
    os._exit(0)
