"""Telling a header from titles, units, totals and data, by the kinds of their cells."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from ateam.tables.dates import looks_like_date
from ateam.tables.numerals import is_no_value, looks_like_number
from ateam.tables.raw import loose_name
from ateam.tables.texts import PLAIN_NUMBER, tidy

_MOST_COLUMNS_SEEN = 300
_TOTAL = re.compile(
    r"((grand )?totaa?l[est]?( g[eé]n[eé]rale?)?|sum(m?[ae])?|gesamt|(gesamt)?ergebnis"
    r"|итого|合计|合計|(?P<grade>average|mean))( ?:| \(.*\))?",
    re.I,
)

Row = Sequence[Any]


class Head:
    """The first rows that are not blank, as tidy text of one width."""

    def __init__(self, rows: list[Row], width: int) -> None:
        half = _MOST_COLUMNS_SEEN // 2
        seen = sorted({*range(min(width, half)), *range(max(0, width - half), width)})
        self.lengths = [len(row) for row in rows]
        self.width = width
        self.rows = [[tidy(str(row[at])) if at < len(row) else "" for at in seen] for row in rows]
        body = self.rows[len(rows) // 2 :][:40]
        filled = [
            [cell for cell in cells if not is_no_value(cell)] for cells in zip(*body, strict=True)
        ]
        self.n_used = sum(map(bool, filled))
        self.quantities = [
            at
            for at, cells in enumerate(filled)
            if sum(map(_is_quantity, cells)) > 0.7 * len(cells)
        ]
        self.texts = [at for at, cells in enumerate(filled) if cells and at not in self.quantities]

    def find_header(self, known: Sequence[str] | None) -> tuple[int | None, int]:
        """The header's index, if there is one, and the first data row's."""
        top = range(min(len(self.rows), 50))
        first = next((at for at in top if not self._is_title(at)), 0)
        header = None
        if known is not None:
            names = set(map(loose_name, known))
            matches = [len(names & set(map(loose_name, self.rows[at]))) for at in top[: first + 3]]
            if max(matches) > (self._count(first, _is_quantity) > 0) * self.n_used / 2:
                header = matches.index(max(matches))
        if header is None and self._count(first, is_word):
            # Of group names, names and units, the names differ most.
            block = [first]
            while block[-1] + 1 in top and self._is_heading(block[-1] + 1):
                block.append(block[-1] + 1)
            header = max(block, key=lambda at: len({*self.rows[at], ""}))
        elif header is None and known is None and self._is_unlike_the_rest(first):
            header = first
        if header is None:
            return None, next((at for at in range(first) if self._is_sparse_data(at)), first)
        start = header + 1
        while start in top and self._is_units(start):
            start += 1
        if known is None and start in top and is_total(self.rows[start], self.rows[start + 1 :]):
            start += 1
        return header, start

    def starts_with_row_names(self, start: int) -> bool:
        rows = self.rows[start:]
        return any(row[-1] for row in rows) and len({row[0] for row in rows}) == len(rows)

    def _count(self, at: int, test: Callable[[str], bool]) -> int:
        """How many of a row's cells in the columns of numbers and dates pass the test."""
        return sum(test(self.rows[at][column]) for column in self.quantities)

    def _is_title(self, at: int) -> bool:
        row = self.rows[at]
        is_short = self.lengths[at] < self.width - (not row[0].startswith("#"))
        n_filled = sum(map(bool, row))
        is_thin = n_filled <= self.n_used / 2 and not (self.n_used == 2 and row[1:2] != [""])
        return (is_short and row[0].startswith("#")) or is_thin

    def _is_sparse_data(self, at: int) -> bool:
        if self._count(at, is_word) or self.lengths[at] != self.width:
            return False
        label = self.rows[at][-1]
        has_label = bool(label) and any(label == row[-1] for row in self.rows[at + 1 :])
        return has_label or bool(self._count(at, _is_quantity))

    def _is_heading(self, at: int) -> bool:
        return bool(self._count(at, is_word)) and not self._count(at, _is_quantity)

    def _is_units(self, at: int) -> bool:
        row = self.rows[at]
        marked = self._count(at, lambda cell: is_word(cell) or cell == "-")
        has_no_text = all(row[column] in ("", "-") for column in self.texts)
        return (
            bool(marked)
            and not self._count(at, _is_quantity)
            and (has_no_text or self._count(at, is_word) > max(1, len(self.quantities) / 2))
        )

    def _is_unlike_the_rest(self, at: int) -> bool:
        """Whether a row is a header though no word stands above a number: years, or all text."""
        row, rest = self.rows[at], self.rows[at + 1 :]
        below = {column: {other[column] for other in rest} for column in self.texts}
        recurs = [row[column] in cells for column, cells in below.items()]
        if not self.quantities:
            return sum(recurs) < max(1, len(recurs) / 2)
        numbers = [float(row[at]) for at in self.quantities if PLAIN_NUMBER.fullmatch(row[at])]
        steps = {after - before for before, after in pairwise(numbers)}
        if not self.texts:
            return (
                steps == {1}
                and numbers[0] in (0, 1)
                and (len(numbers) > 3 or all(row[-1] != other[-1] for other in rest))
            )
        has_categories = any(len(cells) <= len(rest) / 3 for cells in below.values())
        in_order = all(step > 0 for step in steps) or all(step < 0 for step in steps)
        return has_categories and in_order and not any(recurs)


def _is_quantity(cell: str) -> bool:
    if cell[-1:].isalpha() and cell[:1].isdigit() and " " not in cell:
        return looks_like_date(cell)  # 1st or 2x is more likely a name than a number with a unit
    return looks_like_number(cell) or looks_like_date(cell)


def is_word(cell: str) -> bool:
    return not (is_no_value(cell) or _is_quantity(cell))


def is_total(row: Sequence[str], others: Sequence[Row]) -> bool:
    """Whether a tidy row's only word is one such as Total, which no other row has."""
    words = [at for at, cell in enumerate(row) if is_word(cell)]
    if len(words) != 1 or not others or not (total := _TOTAL.fullmatch(row[at := words[0]])):
        return False
    # Such a word may be a category, so it takes gaps as well to show that the row is no data.
    if (at and row[0]) or (total["grade"] and ("" not in row or len(others) < 5)):
        return False
    return all(row[at] not in other[at : at + 1] for other in others)
