"""The process that holds a LocalCluster's nodes. It uses private parts of Ray."""

import logging
import os
import shutil
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from ateam.team.children import receive, reply_pipe, send, silence
from ateam.team.cluster.local import LOOPBACK_ONLY, Node

LONGEST_FOLDER = 40
"""A socket's path holds about a hundred characters, and Ray adds the rest."""
LEAN = {"enable_metrics_collection": False, "task_events_report_interval_ms": 0}
"""Nobody would read these reports, and they slow every call down."""
ELSEWHERE = ("RAY_ADDRESS", "RAY_REDIS_ADDRESS", "RAY_AUTH_TOKEN_PATH", "RAY_GCS_SERVER_PORT")
"""Settings that belong to some other cluster."""


class Keeper:
    def __init__(self, tuning: dict[str, Any]) -> None:
        import ray._private.node

        assert os.environ.items() >= LOOPBACK_ONLY.items()
        # Even with no dashboard, this process would ask cloud metadata services.
        ray._private.node.Node.start_api_server = lambda *args, **options: None
        logging.disable()
        self._tuning = LEAN | tuning
        self._nodes: dict[str, Any] = {}
        self.address: str | None = None

    def add(self, node: Node) -> str:
        from ray._private import node as nodes
        from ray._private import parameter, utils

        is_head = self.address is None
        parameters = parameter.RayParams(
            gcs_address=self.address,
            num_cpus=node.cores,
            num_gpus=0,
            resources=dict.fromkeys(node.resources, 1),
            include_dashboard=False,
            include_log_monitor=False,
            no_monitor=True,
            node_manager_port=0,
            min_worker_port=0,
            max_worker_port=0,
            dashboard_agent_listen_port=0,
            _system_config=self._tuning if is_head else None,
        )
        started = nodes.Node(parameters, head=is_head, shutdown_at_exit=False, spawn_reaper=True)
        if is_head:
            self.address = started.gcs_address
            utils.write_ray_address(self.address)
        self._nodes[started.node_id] = started
        return str(started.node_id)

    def kill(self, node_id: str) -> None:
        kinds = self._nodes.pop(node_id).all_processes.values()
        _kill_trees([each.process.pid for kind in kinds for each in kind])


def _kill_trees(roots: list[int]) -> None:
    """Kill these processes and their descendants, this one apart, and wait until they are gone."""
    found: set[psutil.Process] = set()
    while True:  # stopped first, so that none starts another that would be missed
        tree: set[psutil.Process] = set()
        for root in roots:
            with suppress(psutil.Error):
                tree |= {psutil.Process(root), *psutil.Process(root).children(recursive=True)}
        if not (new := tree - found - {psutil.Process()}):
            break
        found |= new
        for process in new:
            with suppress(psutil.Error):
                process.suspend()
    for process in found:
        with suppress(psutil.Error):
            process.kill()
    deadline = time.monotonic() + 10
    for process in found:
        with suppress(psutil.Error):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.005)
            process.wait(0)


def _private_folder() -> str:
    usual = os.environ.get("RAY_TMPDIR") or tempfile.gettempdir()
    fits = len(os.fsencode(usual)) + len("/ateam-12345678") <= LONGEST_FOLDER or os.name == "nt"
    if fits:
        Path(usual).mkdir(parents=True, exist_ok=True)
    return tempfile.mkdtemp(prefix="ateam-", dir=usual if fits else "/tmp")


def serve() -> None:
    """Start the nodes, answer requests, and clear everything away when the caller is gone."""
    replies, requests = reply_pipe(), sys.stdin.buffer
    silence()
    for name in ELSEWHERE:
        os.environ.pop(name, None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    folder = None
    try:
        nodes, tuning = receive(requests)
        os.environ["RAY_TMPDIR"] = folder = _private_folder()
        keeper = Keeper(tuning)
        for node in nodes:
            keeper.add(node)
        send(replies, (keeper.address, folder))
        while request := receive(requests):
            send(replies, getattr(keeper, request[0])(request[1]))
    except Exception as error:
        with suppress(OSError):
            send(replies, RuntimeError(repr(error)))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if "ray" in sys.modules:
            _kill_trees([os.getpid()])
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)
