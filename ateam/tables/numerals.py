"""Numbers as people write them: 1.234,5 or (12) or $40 or 7 kg."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ateam.arrays import Floats
from ateam.tables.texts import GAP_WORDS, PLAIN_NUMBER, TRUTH_VALUES

_NO_VALUE = {word.lower() for word in GAP_WORDS} | {"-", "--", "\u2014", ".", "none", "missing"}
_NAMED = {"inf": np.inf, "+inf": np.inf, "infinity": np.inf, "-inf": -np.inf, "-infinity": -np.inf}
_NAMED |= TRUTH_VALUES
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪])"
_CURRENCY_WORD = r"(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|Rs\.?|kr\.?)"
_DRESSED = re.compile(
    rf"(?P<bracket>\()?(?P<sign>[+-])?(?:(?P<before>{_CURRENCY}|{_CURRENCY_WORD}) ?)?"
    r"(?:(?P<late_sign>-)|(?P<late_bracket>\())?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?(?:[eE][+-]?\d+)?)(?P<last_sign>-)?"
    rf"(?: ?(?P<after>%|{_CURRENCY}|kr\.|[ck]?m[23]|°?[^\W\d_]{{1,10}}(?:/[^\W\d_]{{1,4}})?))?"
    r"(?(late_bracket)\))(?(bracket)\))"
)
_ACCOUNTING_ZERO = re.compile(rf"{_CURRENCY} ?-|- ?{_CURRENCY}")
_DIGITS = {
    mark: re.compile(
        rf"(?:[1-9]\d{{0,2}}(?:(?:[{other}]\d\d)*[{other}' ]\d{{3}})+|\d*)"
        rf"(?:[{mark}]\d+)?(?:[eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
EITHER_MARK = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
"""A number whose mark could be the decimal one or that of thousands."""
_TO_PLAIN = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}


class Numbers(NamedTuple):
    """What some words mean as numbers."""

    values: Floats
    """NaN for a gap, and for a word that is no number."""
    decimal: str
    unit: str
    doubtful: str | None
    """A word such as 1,234 whose meaning no other word settled."""


def is_no_value(word: str) -> bool:
    """Whether a tidy word stands for a gap among numbers or dates."""
    return word.lower() in _NO_VALUE


def looks_like_number(word: str) -> bool:
    return word.lower() in _NAMED or bool(PLAIN_NUMBER.fullmatch(word) or _DRESSED.fullmatch(word))


def decimal_mark(words: Iterable[str]) -> str | None:
    """The mark that most of these words show to be the decimal one, if any does."""
    votes: Counter[str] = Counter()
    for word in words:
        if ("," in word or "." in word) and (match := _DRESSED.fullmatch(word)):
            marks = [mark for mark in ".," if _DIGITS[mark].fullmatch(match["digits"])]
            votes.update(marks if len(marks) == 1 else ())
    return max(".,", key=votes.__getitem__) if votes else None


def with_thousands_point(words: Sequence[str]) -> str | None:
    """A word such as 1.250, if its column only makes sense in thousands: 950, 1.250, 12.400."""
    pointed = [word for word in words if "." in word]
    whole = [abs(int(word)) for word in words if re.fullmatch(r"-?\d{1,18}", word)]
    if len(pointed) < 3 or not all(map(EITHER_MARK.fullmatch, pointed)) or not whole:
        return None
    between = np.median([abs(float(word)) for word in pointed]) < 100 <= np.median(whole)
    return pointed[0] if between and max(whole) < 1000 else None


def read_numbers(words: Sequence[str], decimal: str | None, unit: str | None = None) -> Numbers:
    """Read tidy words. `decimal` decides only where they do not; `unit` is by default theirs."""
    shown = decimal_mark(words[:: len(words) // 2000 + 1])
    mark = shown or decimal or "."
    values = np.full(len(words), np.nan)
    units: dict[int, str] = {}
    doubtful = None
    for at, word in enumerate(words):
        if mark == "." and PLAIN_NUMBER.fullmatch(word):
            values[at] = float(word)
        elif match := _DRESSED.fullmatch(word):
            values[at] = _value(match, mark)
            if beside := match["before"] or match["after"]:
                units[at] = beside
            if not (shown or decimal) and "," in word:
                doubtful = word
        else:
            values[at] = 0 if _ACCOUNTING_ZERO.fullmatch(word) else _NAMED.get(word.lower(), np.nan)
    if unit is None:
        unit = _usual_unit(Counter(units.values()), int(np.isfinite(values).sum()))
    values[[at for at, beside in units.items() if beside != unit]] = np.nan
    return Numbers(values, mark, unit, doubtful)


def _usual_unit(counts: Counter[str], n_numbers: int) -> str:
    """A sign always counts; letters must stand beside most numbers, so `5more` has no unit."""
    for unit, count in counts.most_common(1):
        if not unit.isalpha() or count > max(1, n_numbers / 2):
            return unit
    return ""


def _value(match: re.Match[str], mark: str) -> float:
    digits = match["digits"]
    signs = match.group("bracket", "late_bracket", "sign", "late_sign", "last_sign")
    negative = "-" in signs or "(" in signs
    for candidate in (mark, *".,"):
        if _DIGITS[candidate].fullmatch(digits):
            return float(digits.translate(_TO_PLAIN[candidate])) * (-1 if negative else 1)
    return np.nan
