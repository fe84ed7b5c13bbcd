"""Finding the table among titles, units, blank rows and totals, in a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice, pairwise, takewhile
from typing import Any, NamedTuple

from ateam.errors import InputError
from ateam.tables.dates import looks_like_date
from ateam.tables.numerals import decimal_mark, is_no_value, looks_like_number, with_thousands_point
from ateam.tables.raw import loose_name
from ateam.tables.texts import PLAIN_NUMBER, tidy

HEAD_ROWS = 200
"""The layout is decided from so many rows."""
_MOST_COLUMNS_SEEN = 300
_TOTAL = re.compile(
    r"((grand )?totaa?l[est]?( g[eé]n[eé]rale?)?|sum(m?[ae])?|gesamt|(gesamt)?ergebnis"
    r"|итого|合计|合計|(?P<grade>average|mean))( ?:| \(.*\))?",
    re.I,
)

Row = Sequence[Any]


class Layout(NamedTuple):
    header: Row | None
    start: int
    """The index of the first data row."""
    width: int
    decimal: str | None
    notices: tuple[str, ...]
    keeps_empty_rows: bool
    """Among new rows without a target, a row of gaps needs its prediction like any other."""


def is_blank(row: Row) -> bool:
    return all(isinstance(cell, str) and not cell.strip() for cell in row)


def find_layout(rows: Sequence[Row], known: Sequence[str] | None) -> Layout:
    """Where the header and the data begin. For new rows, `known` are the names to expect."""
    places = list(islice((at for at, row in enumerate(rows) if not is_blank(row)), HEAD_ROWS))
    if not places:
        raise InputError("The table is empty.")
    width = Counter(len(rows[at]) for at in reversed(places)).most_common(1)[0][0]
    head = _Head([rows[at] for at in places], width)
    header, start = head.find_header(known)
    skipped = [at for at in range(start) if at != header]
    notices = []
    if skipped:
        first = next(cell for cell in head.rows[skipped[0]] if cell)
        notices.append(f"Rows above the data are skipped: {len(skipped)}, from {first[:40]!r}.")
    names = None if header is None else _names([rows[at] for at in places], header, start)
    if names is None:
        notices.append("There is no header, so the columns are called x1, x2 and so on.")
    else:
        if str(names[0]).startswith("# ") and not str(names[0]).startswith("# of "):
            names[0] = names[0][2:]  # as numpy writes a header
        if len(names) == width - 1 and head.starts_with_row_names(start):
            names.insert(0, "")  # as R writes one
        width = len(names)
    decimal = decimal_mark(row[at] for row in head.rows[start:] for at in head.quantities)
    if decimal is None and all(isinstance(cell, str) for cell in rows[places[-1]]):
        columns = ([row[at] for row in head.rows[start:]] for at in head.quantities)
        if word := next(filter(None, map(with_thousands_point, columns)), None):
            decimal = ","
            notices.append(f"The point of {word!r} is read as thousands.")
    begins = places[start] if start < len(places) else places[-1] + 1
    lacks_target = known is not None and (
        width < len(known) if names is None else known[-1] not in names
    )
    return Layout(names, begins, width, decimal, tuple(notices), lacks_target)


def _names(rows: Sequence[Row], header: int, start: int) -> list[Any]:
    """A blank in the header takes the name below or above it: merged cells leave such blanks."""
    names = list(rows[header])
    for other in (*rows[header + 1 : start][:1], *rows[:header][-1:]):
        if len(other) == len(names) and not is_blank(other[2:]):  # no title, and no `Date:,today`
            for at, name in enumerate(names):
                if is_blank([name]) and not all(is_blank(row[at : at + 1]) for row in rows[start:]):
                    names[at] = other[at]
    return names


class _Head:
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
        if header is None and self._count(first, _is_word):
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
        if known is None and start in top and _is_total(self.rows[start], self.rows[start + 1 :]):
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
        if self._count(at, _is_word) or self.lengths[at] != self.width:
            return False
        label = self.rows[at][-1]
        has_label = bool(label) and any(label == row[-1] for row in self.rows[at + 1 :])
        return has_label or bool(self._count(at, _is_quantity))

    def _is_heading(self, at: int) -> bool:
        return bool(self._count(at, _is_word)) and not self._count(at, _is_quantity)

    def _is_units(self, at: int) -> bool:
        row = self.rows[at]
        marked = self._count(at, lambda cell: _is_word(cell) or cell == "-")
        has_no_text = all(row[column] in ("", "-") for column in self.texts)
        return (
            bool(marked)
            and not self._count(at, _is_quantity)
            and (has_no_text or self._count(at, _is_word) > max(1, len(self.quantities) / 2))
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


def _is_word(cell: str) -> bool:
    return not (is_no_value(cell) or _is_quantity(cell))


def data_rows(rows: Sequence[Row], layout: Layout) -> tuple[list[int], tuple[str, ...]]:
    """Which of the rows below the header hold data, and notices about the others."""
    header = layout.header and list(layout.header)
    kept = [
        at
        for at, row in enumerate(rows)
        if not (
            (is_blank(row) and not (layout.keeps_empty_rows and len(row) == layout.width))
            or row == header
            or (len(row) < layout.width and str(row[0]).startswith("#"))
        )
    ]
    notices = []
    while len(kept) > 1:
        last = [tidy(str(cell)) for cell in rows[kept[-1]]]
        is_footnote = len(last) == 1 < layout.width and _is_word(last[0])
        if not (is_footnote or _is_total(last, [rows[at] for at in kept[-HEAD_ROWS:-1]])):
            break
        kept.pop()
        notices.append(f"The row {next(filter(None, last))[:40]!r} below the data is skipped.")
    return kept, tuple(notices)


def _is_total(row: Sequence[str], others: Sequence[Row]) -> bool:
    """Whether a tidy row's only word is one such as Total, which no other row has."""
    words = [at for at, cell in enumerate(row) if _is_word(cell)]
    if len(words) != 1 or not others or not (total := _TOTAL.fullmatch(row[at := words[0]])):
        return False
    # Such a word may be a category, so it takes gaps as well to show that the row is no data.
    if (at and row[0]) or (total["grade"] and ("" not in row or len(others) < 5)):
        return False
    return all(row[at] not in other[at : at + 1] for other in others)


def used_columns(
    layout: Layout, filled_share: Callable[[int], float], known: Sequence[str] | None
) -> tuple[range, tuple[str, ...]]:
    """All but the empty, unnamed columns at either edge and notes at the right, and notices."""
    columns, notices = range(layout.width), []

    def is_padding(at: int) -> bool:
        if layout.header is None:
            return (known is None or len(columns) > len(known)) and not filled_share(at)
        return not str(layout.header[at]).strip() and not filled_share(at)

    while len(columns) > 1 and is_padding(columns[-1]):
        columns = columns[:-1]
    while len(columns) > 1 and is_padding(columns[0]):
        columns = columns[1:]
    if known is None and layout.header and "" in layout.header:
        # Otherwise a legend beyond an empty column would be the last column, and so the target.
        thin = takewhile(lambda at: filled_share(at) < 1 / 4, reversed(columns[2:]))
        if gaps := list(filter(is_padding, thin)):
            columns = range(columns.start, gaps[-1])
            notices.append("Cells beyond an empty column at the right are skipped as notes.")
    return columns, tuple(notices)
