"""Finding the table among titles, units, blank rows and totals, in a text file or a sheet."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, islice, takewhile
from typing import Any, NamedTuple

from ateam.errors import InputError
from ateam.tables.formats.head import Head, Row, is_total, is_word
from ateam.tables.numerals import EITHER_MARK, decimal_mark, with_thousands_point
from ateam.tables.texts import tidy

HEAD_ROWS = 200
"""The layout is decided from so many rows."""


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
    head = Head([rows[at] for at in places], width)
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
        columns = [[row[at] for row in head.rows[start:]] for at in head.quantities]
        if word := next(filter(None, map(with_thousands_point, columns)), None):
            decimal = ","
            notices.append(f"The point of {word!r} is read as thousands.")
        elif known and (word := next(filter(EITHER_MARK.fullmatch, chain(*columns)), None)):
            notices.append(f"{word!r} could have decimals or thousands. It is read as in training.")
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
        is_footnote = len(last) == 1 < layout.width and is_word(last[0])
        if not (is_footnote or is_total(last, [rows[at] for at in kept[-HEAD_ROWS:-1]])):
            break
        kept.pop()
        notices.append(f"The row {next(filter(None, last))[:40]!r} below the data is skipped.")
    return kept, tuple(notices)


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
