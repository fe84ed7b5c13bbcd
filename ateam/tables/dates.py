"""Dates and times, as days since 1970 in UTC."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ateam.arrays import Floats
from ateam.errors import InputError

_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d(?::?\d\d)?))?"
_THEN_TIME = rf"(?:(?:t|,? ){_TIME})?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
_YEAR_LAST = re.compile(
    rf"(?=\d+/|\d\d.\d\d|\d+.\d+.\d{{4}})(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d)({_THEN_TIME})", re.I
)
_OTHER_DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:19|20)\d\d-(?:0[1-9]|1[0-2])"
    rf"|{_WEEKDAY}{_DAY}[- /]?{_MONTH}[- /,]*(?:\d\d){{1,2}}"
    rf"|{_WEEKDAY}{_MONTH}[- ](?:{_DAY},?[- ])?\d{{4}}){_THEN_TIME}",
    re.I,
)
_MONTH_OF_YEAR = re.compile(rf"(?=...-){_MONTH}-\d\d", re.I)  # Jan-24, as Excel shows a month
_TIME_ALONE = re.compile(_TIME, re.I)


def days(moments: NDArray[Any]) -> Floats:
    """Of datetime64 or timedelta64 values; NaT gives NaN."""
    if moments.dtype.kind == "M":
        moments = moments.astype("datetime64[us]") - np.datetime64(0, "us")
    return np.asarray(moments.astype("timedelta64[us]") / np.timedelta64(1, "D"))


def looks_like_date(word: str) -> bool:
    forms = _OTHER_DATE, _YEAR_LAST, _TIME_ALONE, _MONTH_OF_YEAR
    return any(form.fullmatch(word) for form in forms)


def read_dates(
    words: Sequence[str], day_first: bool | None, name: str
) -> tuple[Floats, bool | None]:
    """Each tidy word's value or NaN, and the order used. `day_first` decides if they do not."""
    year_last = [match for word in words if (match := _YEAR_LAST.fullmatch(word))]
    if year_last:
        day_first = _comes_day_first(year_last, day_first, name)

    import pandas as pd

    spelt = np.array([_year_first(word, day_first) for word in words], object)
    values = np.full(len(words), np.nan)
    for form in ("ISO8601", "mixed"):  # the second takes any spelling, but slowly
        left = np.isnan(values)
        moments = pd.to_datetime(spelt[left], format=form, utc=True, errors="coerce")
        values[left] = days(moments.tz_localize(None).to_numpy())
    return values, day_first


def _comes_day_first(dates: list[re.Match[str]], known: bool | None, name: str) -> bool:
    first, second = ({int(date[part]) for date in dates} for part in (1, 3))
    if (max(first) > 12) != (max(second) > 12):
        return max(first) > 12
    if max(first) <= 12:
        if dates[0][2] == ".":
            return True
        if known is not None:
            return known
        if (first == {1}) != (second == {1}) and len(first | second) > 2:
            return first == {1}  # the first day of each month
        if all(int(date[1]) == int(date[3]) for date in dates):
            return True
    example = next(date[0] for date in dates if int(date[1]) != int(date[3]) or int(date[1]) > 12)
    raise InputError(
        f"Column {name!r} has dates such as {example!r}, and they do not show whether the day or "
        "the month comes first. Write them as year-month-day, or ignore the column."
    )


def _year_first(word: str, day_first: bool | None) -> str:
    if date := _YEAR_LAST.fullmatch(word):
        day, month = date.group(1, 3) if day_first else date.group(3, 1)
        century = "" if len(date[4]) == 4 else "20" if int(date[4]) < 69 else "19"
        return f"{century}{date[4]}-{month:0>2}-{day:0>2}{date[5]}"
    if _MONTH_OF_YEAR.fullmatch(word):
        return f"01-{word}"
    if _TIME_ALONE.fullmatch(word):
        return f"1970-01-01 {word}"
    return word if _OTHER_DATE.fullmatch(word) else ""
