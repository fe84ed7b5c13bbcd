"""This process's connection to Ray: the caller's own if there is one, else one that we share."""

import faulthandler
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from ateam.errors import InputError
from ateam.team.cluster import probe
from ateam.team.cluster.local import LOOPBACK_ONLY, LocalCluster, Node

_ONE_ATTEMPT = {"RAY_gcs_server_port_wait_time_s": "1"}

_lock = threading.RLock()
_holders: list[object] = []
_ours = ExitStack()
"""Undoes the connection that we made, once the last holder has let go."""


def connect(where: str, local_cores: int) -> ExitStack:
    """Be connected to Ray until the returned stack is closed."""
    with _lock:
        if not ("ray" in sys.modules and sys.modules["ray"].is_initialized()):
            with ExitStack() as undo:
                _join(where, local_cores, undo)
                _ours.push(undo.pop_all())
        _holders.append(hold := ExitStack())
    hold.callback(_let_go, hold)
    return hold


def _let_go(hold: object) -> None:
    with _lock:
        _holders.remove(hold)
        if not _holders:
            _ours.close()


def _join(where: str, local_cores: int, undo: ExitStack) -> None:
    local = undo.enter_context(LocalCluster([Node(local_cores)])) if where == "local" else None
    with _process_state_kept(), _environment(LOOPBACK_ONLY | _ONE_ATTEMPT):
        import ray  # while the local cluster is starting
        from ray._private import ray_constants

        undo.callback(_reread_credentials)
        undo.enter_context(_environment(local.credentials if local else {}))
        _reread_credentials()
        undo.enter_context(
            _attribute(logging.getLogger("ray"), "handlers", [logging.NullHandler()])
        )
        # Ray would print each death of a worker, on standard output.
        undo.enter_context(_attribute(ray._private.worker, "print_to_stdstream", _drop))
        if local:
            address = local.address
        else:
            probe.check(address := _auto() if where == "auto" else where)
        undo.callback(ray.shutdown)
        with (
            _attribute(ray_constants, "ENABLE_RAY_CLUSTER", False),
            _attribute(ray_constants, "RAY_ENABLE_UV_RUN_RUNTIME_ENV", False),
            _attribute(ray._private.utils, "set_sigterm_handler", _drop),
            _attribute(ray._private.worker, "setup_logger", _drop),
            _environment({"RAY_ADDRESS": address}),
        ):
            try:
                ray.init(address, log_to_driver=False)
            except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
                raise InputError(f"Cannot join the Ray cluster at {address}: {error}") from error


def _auto() -> str:
    """Ray's own `auto` would also take any other run's private cluster on this machine."""
    from ray._private.utils import read_ray_address

    if address := os.environ.get("RAY_ADDRESS", "").removeprefix("auto") or read_ray_address():
        return str(address)
    raise InputError(
        "There is no Ray cluster on this machine for `auto` to join. "
        "Start one, give its address, or use `local`."
    )


def _reread_credentials() -> None:
    """Ray keeps the first token that it reads."""
    from ray._raylet import AuthenticationTokenLoader, Config

    Config.initialize("")
    AuthenticationTokenLoader.instance().reset_cache()


def _drop(*args: Any, **options: Any) -> None:
    return None


@contextmanager
def _process_state_kept() -> Iterator[None]:
    """Undo what importing and joining Ray do to a process, and Ray can do without."""
    tracing_faults, hook = faulthandler.is_enabled(), sys.excepthook
    records = logging.getLogRecordFactory()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    environment = dict(os.environ)
    try:
        yield
    finally:
        sys.excepthook = hook
        logging.setLogRecordFactory(records)
        if not tracing_faults:
            faulthandler.disable()
        _restore({name: environment.get(name) for name in ("PYTHONBREAKPOINT", "RAY_CLIENT_MODE")})
        if threading.current_thread() is threading.main_thread():
            for number, handler in handlers.items():
                if handler is not None:  # Ray's C++ side sets its own, unseen by Python
                    signal.signal(number, handler)


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        _restore(before)


def _restore(values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value


@contextmanager
def _attribute(owner: Any, name: str, value: Any) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)
