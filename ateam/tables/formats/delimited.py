"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ateam.errors import InputError
from ateam.tables.formats.head import Row
from ateam.tables.formats.layout import HEAD_ROWS, find_layout, is_blank
from ateam.tables.formats.listed import ListedTable
from ateam.tables.limits import BYTES_PER_TEXT_CELL, check_memory, check_shape
from ateam.tables.raw import RawTable, match_name
from ateam.tables.writing import csv_text

_HEAD_CHARACTERS = 2**18
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Dialect:
    """How a text file is written."""

    separator: str
    line_end: str
    encoding: str
    suffix: str

    def write(self, raw: RawTable, rows: Sequence[int], columns: Sequence[int], stem: Path) -> Path:
        path = stem.with_suffix(self.suffix)
        separator = "," if self.separator == " " else self.separator
        text = csv_text(raw.rows_as_given(rows, columns), separator, self.line_end)
        path.write_bytes(text.encode(self.encoding))
        return path


class DelimitedFile:
    """A text file, as far as its first lines show it."""

    def __init__(self, text: str, called_csv: bool, known: Sequence[str] | None) -> None:
        hint = re.match(r'"?sep=(.)"?(?:\r\n?|\n)', text, re.I)  # a line for Excel
        self.hint = hint[0] if hint else ""
        self.lines = _first_lines(text, len(self.hint))
        self.separator = hint[1] if hint else _find_separator(self.lines, known or ())
        self.suffix = ".tsv" if self.separator == "\t" and not called_csv else ".csv"
        self.known = known
        reader = _reader(self.lines, self.separator)
        self.head: list[Row] = []
        line_counts = [0]
        for row in reader:
            self.head.append(row)
            line_counts.append(reader.line_num)
        check_shape(0, max(map(len, self.head), default=0) - 1)
        self.layout = find_layout(self.head, known)
        self.above_data = self.hint + "".join(self.lines[: line_counts[self.layout.start]])
        self.line_end = self.lines[0][len(self.lines[0].rstrip("\r\n")) :] or "\n"
        if self.layout.width == 1 and known is None:
            raise InputError("It has one column: no comma, semicolon, tab, bar or space parts it.")

    def read_quickly(self, utf8: memoryview, encoding: str) -> RawTable | None:
        """The table in a large file without a byte-order mark, if all its rows are regular."""
        n_rows = len(utf8) * len(self.head) // len("".join(self.lines).encode())
        check_shape(n_rows, self.layout.width - 1, estimated=True)
        if _has_padding(self.lines, self.separator):
            return None  # Arrow cannot skip spaces before a cell
        from ateam.tables.formats.large import read_regular

        body, head = utf8[len(self.above_data.encode()) :], self.head[self.layout.start :]
        table = read_regular(body, self.separator, self.layout, head, self.known)
        return table and self._with_writer(table, encoding)

    def read(self, text: str, encoding: str) -> RawTable:
        n_cells = text.count(self.line_end[-1]) * self.layout.width
        check_memory(n_cells * BYTES_PER_TEXT_CELL, "Reading it line by line")
        rows = _all_rows(text[len(self.hint) :], self.separator)
        return self._with_writer(ListedTable.laid_out(rows, self.layout, self.known), encoding)

    def _with_writer(self, table: RawTable, encoding: str) -> RawTable:
        table.write = Dialect(self.separator, self.line_end, encoding, self.suffix).write
        return table


def _first_lines(text: str, start: int) -> list[str]:
    lines, size = [], 0
    for line in islice(_LINE.finditer(text, start), 5 * HEAD_ROWS):
        lines.append(line[0])
        size += len(line[0])
        if size > _HEAD_CHARACTERS and len(lines) >= 10:
            break
    return lines


def _reader(lines: Sequence[str], separator: str, strict: bool = False) -> Any:
    skip = _has_padding(lines, separator)
    return csv.reader(lines, delimiter=separator, skipinitialspace=skip, strict=strict)


def _has_padding(lines: Sequence[str], separator: str) -> bool:
    """Whether spaces before a cell have to go. Otherwise they stay, as part of the cell."""
    padded_quote = re.compile(rf'(?:^|{re.escape(separator)}) +"')
    return separator == " " or any(padded_quote.search(line) for line in lines if ' "' in line)


@contextmanager
def long_cells() -> Iterator[None]:
    """The csv module refuses a cell as long as a document, unless its one limit is lifted."""
    before = csv.field_size_limit(2**31 - 1)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _find_separator(lines: list[str], known: Sequence[str]) -> str:
    """The one that parts most lines alike. Commas and spaces lose ties: cells often hold them."""
    lines = [line for line in lines[:HEAD_ROWS] if not line.startswith("#")] or lines
    if lines and match_name(lines[0].strip().strip('"'), known) is not None:
        return "\t"  # new rows of one column, whose cells may hold spaces and decimal commas
    scores: dict[str, float] = {}
    for separator in "\t;|, ":
        widths = [len(row) for row in _reader(lines, separator) if not is_blank(row)]
        parted = Counter(width for width in widths if width > 1)
        if parted.total() >= max(1, len(widths) / 2) and not (separator == " " and scores):
            scores[separator] = (max(parted.values()) + parted.total()) / len(widths)
    return max(scores, key=scores.__getitem__, default=",")


def _all_rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline="").readlines()
    reader = _reader(lines, separator)
    rows, start = [], 0
    for row in reader:
        if reader.line_num > start + 1:  # a stray quotation mark would swallow rows unnoticed
            try:
                next(_reader(lines[start : reader.line_num], separator, strict=True))
            except csv.Error:
                raise InputError(f"A quotation mark on line {start + 1} is not closed.") from None
        rows.append(row)
        start = reader.line_num
    return rows
