"""How a command ends: its exit status, and the message that goes with it."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ateam.cli.terminal import tell
from ateam.errors import InputError, was_interrupt

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def exit_status(command: Callable[[], int | None]) -> int:
    """Run a command. Notes added to an exception are shown after its message."""
    try:
        with _sigterm_as_ctrl_c():
            try:
                return command() or DONE
            finally:
                sys.stdout.flush()
    except SystemExit as ended:  # argparse has said why
        return int(ended.code or DONE)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except KeyboardInterrupt as error:
        return _failure(error, "interrupted.", INTERRUPTED)
    except InputError as error:
        return _failure(error, str(error), BAD_INPUT)
    except MemoryError as error:
        return _failure(error, "There is not enough memory for this table.", FAILED)
    except Exception as error:
        if was_interrupt(error):
            return _failure(error, "interrupted.", INTERRUPTED)
        from ateam.team.jobs import AgentError

        if isinstance(error, OSError | AgentError):
            return _failure(error, str(error).rstrip(), FAILED)
        tell(traceback.format_exc().rstrip())
        return FAILED


def _failure(error: BaseException, message: str, status: int) -> int:
    tell("\n".join([f"ateam: {message}", *getattr(error, "__notes__", ())]))
    return status


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
