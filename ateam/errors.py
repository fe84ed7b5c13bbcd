"""The error that a user can mend, and help with wording it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Bad data or settings. The message names the cause; the command exits with status 2."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the likely spelling of `word`, or else the first few choices."""
    choices = list(known)
    by_lower_case = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), by_lower_case, n=1):
        return f"Did you mean {by_lower_case[close[0]]!r}?"
    more = ", ..." if len(choices) > 20 else "."
    return f"Choose from {', '.join(choices[:20])}{more}"


def was_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C on the way into or out of a kernel surfaces as the cause of a SystemError."""
    return bool(error and (isinstance(error, KeyboardInterrupt) or was_interrupt(error.__cause__)))


def raise_if_fatal(error: BaseException) -> None:
    """Ctrl-C and a lack of memory are no fault of the classifier or agent that met them."""
    if was_interrupt(error):
        raise KeyboardInterrupt from error
    if isinstance(error, MemoryError):
        raise error
