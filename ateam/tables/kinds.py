"""Deciding whether a column holds numbers, dates or categories, and reading it as such."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.errors import InputError
from ateam.tables.dates import days, looks_like_date, read_dates
from ateam.tables.numerals import is_no_value, looks_like_number, read_numbers
from ateam.tables.table import Column
from ateam.tables.texts import Cells, Texts, as_texts, category_values, find_categories, tidy


class Interpreted(NamedTuple):
    column: Column
    values: Floats
    notices: tuple[str, ...] = ()


def as_categories(cells: Cells, column: Column, out: Floats | None = None) -> Interpreted:
    texts = as_texts(cells)
    categories = find_categories(texts)
    column = replace(column, kind="category", categories=categories)
    return Interpreted(column, category_values(texts, categories, out))


def as_quantities(cells: Cells, column: Column, decimal: str | None) -> Interpreted | None:
    """The column as numbers or dates, if that is what it holds."""
    if not isinstance(cells, Texts):
        kind = cells.dtype.kind
        column = replace(column, kind="date" if kind == "M" else "number", decimal=decimal or ".")
        return Interpreted(column, days(cells) if kind in "Mm" else cells)
    if cells.declared:
        return None
    sample = [tidy(word) for word in cells.words[:: len(cells.words) // 50 + 1]]
    sample = [word for word in sample if not is_no_value(word)]
    notices = []
    if sample and _most(looks_like_date, sample):
        words = [tidy(word) for word in cells.words]
        values, day_first = read_dates(words, None, column.name)
        column = replace(column, kind="date", day_first=day_first)
    elif sample and _most(looks_like_number, sample):
        words = [tidy(word) for word in cells.words]
        values, mark, unit, doubtful = read_numbers(words, decimal)
        column = replace(column, decimal=mark, unit=unit)
        if doubtful:
            notices.append(f"In {column.name!r}, the comma of {doubtful!r} is read as thousands.")
    else:
        return None
    if len(stray := _stray_words(words, values)):
        counts, n_read = cells.counts(), np.count_nonzero(~np.isnan(values))
        n_cells = int(counts[stray].sum())
        few_slips = n_read >= 5 * len(stray) and n_cells <= counts.sum() / 10
        if not (few_slips or (n_read >= 20 and len(stray) <= 3)):
            return None
        column = replace(column, has_stray_words=True)
        notices.append(
            f"In {column.name!r}, text that is no {column.kind} is read as a gap: "
            f"{_shown(words[stray[0]])}" + (f" and {n_cells - 1} more." if n_cells > 1 else ".")
        )
    return Interpreted(column, cells.spread(values), tuple(notices))


def read_as(cells: Cells, column: Column, decimal: str | None) -> Floats:
    """New cells' values in a column whose kind is settled."""
    if column.kind == "category":
        return category_values(as_texts(cells), column.categories)
    if not isinstance(cells, Texts) and (cells.dtype.kind == "M") == (column.kind == "date"):
        return days(cells) if cells.dtype.kind in "Mm" else cells
    texts = as_texts(cells)
    words = [tidy(word) for word in texts.words]
    if column.kind == "date":
        values, _ = read_dates(words, column.day_first, column.name)
    else:
        values = read_numbers(words, decimal or column.decimal, column.unit).values
    if column.unit == "%" and np.nansum(abs(values)) and not any("%" in word for word in words):
        raise InputError(
            f"Column {column.name!r} was learnt from percentages, but the new rows have no % sign, "
            "so 0.5 could mean 0.5% or 50%. Write them with the sign; save a workbook as CSV."
        )
    if not column.has_stray_words and len(stray := _stray_words(words, values)):
        row = np.argmax(texts.codes == stray[0]) + 1
        raise InputError(
            f"Column {column.name!r} holds {column.kind}s, but row {row} has "
            f"{_shown(words[stray[0]])}. Correct the cell or leave it empty."
        )
    return texts.spread(values)


def _most(looks_right: Callable[[str], bool], words: list[str]) -> bool:
    return sum(map(looks_right, words)) > len(words) / 2


def _stray_words(words: list[str], values: Floats) -> Ints:
    unread = np.flatnonzero(np.isnan(values)).tolist()
    return np.array([at for at in unread if not is_no_value(words[at])], np.intp)


def _shown(word: str) -> str:
    return repr(word if len(word) <= 40 else word[:37] + "...")
