"""Telling row numbers and ids from measurements.

In a table sorted by class a row number predicts perfectly and means nothing, while a measurement
may well be sorted or have no two values alike.
"""

import re
from functools import lru_cache
from typing import Literal

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.tables.texts import tidy

Hint = Literal["index", "id", "maybe"] | None

_INDEX_NAME = re.compile(
    r"unnamed( 0.*)?|(row|line|record|serial|sr|sl|s) ?(names?|number|num|no|nr|index)"
    r"|row|index|idx|level 0|index level \d|no|nr|obs|#"
)
_NUMBERED = {"case", "client", "cust", "customer", "participant", "patient", "sample", "subject"}
_NUMBERED |= {"member", "order", "passenger", "person", "record", "student", "user"}
_NUMBERED |= {"account", "emp", "employee", "ticket"}
_ID_WORDS = {"id", "uid", "uuid", "guid", "identifier", "rowid", "mrn"}
_ID_WORDS |= {f"{thing}id" for thing in _NUMBERED}
_NUMBER_WORDS = {"number", "num", "no", "nr", "#"}
_MAYBE_WORDS = _NUMBER_WORDS | {"code", "key", "index", "ref", "serial"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|#|[^\W\d_]+")


@lru_cache(maxsize=4096)
def hint_in(name: str) -> Hint:
    """What a column's name says about it."""
    words = [word.lower() for word in _WORD.findall(tidy(name))]
    if not words:
        return None
    if _INDEX_NAME.fullmatch(" ".join(words)):
        return "index"
    is_numbered = len(words) == 2 and words[0] in _NUMBERED and words[1] in _NUMBER_WORDS
    if is_numbered or {words[0], words[-1]} & _ID_WORDS:
        return "id"
    is_vague = words[-1] in _MAYBE_WORDS or words[0] == "unnamed" or " ".join(words) in _NUMBERED
    return "maybe" if is_vague else None


def is_named_id(hint: Hint, n_distinct: int, n_cells: int) -> bool:
    """Whether the name settles it. A few ids that recur, such as shops', are real information."""
    if hint not in ("index", "id") or n_distinct < 3:
        return False
    return n_distinct >= 0.9 * n_cells or n_distinct > max(20, n_cells / 20)


def why_identifier(values: Floats, hint: Hint, leads_unnamed: bool) -> str | None:
    """Why a column of numbers is no measurement, if it is none.

    `leads_unnamed`: it is the first column of a table without names.
    """
    if not (finite := np.isfinite(values)).all():
        values = values[finite]
    if len(values) < 3 or max(-values.min(), values.max()) >= 2**62:
        return None
    ordered = values.astype(np.int64)
    if (ordered != values).any():
        return None
    if falls := int(np.count_nonzero(values[1:] < values[:-1])):
        ordered.sort()
    steps = np.diff(ordered)
    ties = len(steps) - int(np.count_nonzero(steps))
    in_order = falls in (0, len(steps) - ties)
    if hint == "maybe" and in_order and len(values) >= 20:
        hint = "id"
    if is_named_id(hint, len(values) - ties, len(values)):
        return "row number" if hint == "index" else "id"
    if ties > len(values) / 10:
        return None
    # Two measurements are about half as often equal as next to each other. Many neighbours and no
    # ties mean that the numbers were handed out, whatever their order and their gaps.
    neighbours = np.count_nonzero(steps == np.gcd.reduce(steps))
    enough = 9 if neighbours == len(steps) else 12 if in_order else 24
    if neighbours >= enough + 15 * ties:
        return "row number" if in_order else "id"
    is_long = len(values) >= 20 and ordered[0] >= 0 and ordered[len(ordered) // 2] >= 100_000
    # Long numbers that were handed out share their first digits, or rise with exceptions.
    alike = ordered[-1] < 1.2 * ordered[0]
    roughly_rising = max(4, len(values) / 50) < falls < len(values) / 4
    if hint == "maybe" and is_long:
        return "id"
    return "id" if leads_unnamed and is_long and (roughly_rising or (alike and in_order)) else None


def follows_the_order(values: Floats, labels: Ints, n_classes: int) -> list[int]:
    """In a table sorted by class, the columns that rise from row to row, as a time stamp does."""
    if len(labels) < 30 or np.count_nonzero(labels[1:] != labels[:-1]) >= n_classes:
        return []
    rising = np.flatnonzero((values[1:30] > values[:29]).all(axis=0)).tolist()
    return [at for at in rising if (values[1:, at] > values[:-1, at]).all()]


def is_free_text(n_distinct: int, n_cells: int) -> bool:
    """Whether too few texts recur for them to be categories."""
    return n_distinct >= 10 and n_distinct > n_cells * 2 / 3
