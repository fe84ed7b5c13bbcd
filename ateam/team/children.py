"""Child processes of our own, and the pipes to them. Imports nothing heavy."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from typing import IO, Any

ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA")
} | {"VECLIB_MAXIMUM_THREADS": "1"}


def start_python(module: str, environment: dict[str, str]) -> subprocess.Popen[bytes]:
    """Run a module's `serve` with this process's import path, out of the reach of Ctrl-C."""
    program = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import serve; serve()"
    return subprocess.Popen(
        [sys.executable, "-c", program, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | ONE_THREAD | environment,
        start_new_session=True,
    )


def send(pipe: IO[bytes] | None, message: Any) -> None:
    assert pipe
    pickle.dump(message, pipe)
    pipe.flush()


def receive(pipe: IO[bytes] | None) -> Any:
    """Raises an EOFError if the other side has gone."""
    assert pipe
    try:
        return pickle.load(pipe)
    except (pickle.UnpicklingError, ValueError) as error:
        raise EOFError from error


def reply_pipe() -> IO[bytes]:
    """In a child, the pipe to its parent. What the child prints goes to standard error instead."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return pipe


def silence() -> None:
    """In a child, discard all that it prints, libraries in C included."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.dup2(2, 1)


def reap(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
