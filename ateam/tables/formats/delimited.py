"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ateam.errors import InputError
from ateam.tables.formats.layout import HEAD_ROWS, find_layout, is_blank
from ateam.tables.formats.listed import ListedTable
from ateam.tables.limits import MOST_COLUMNS, check_shape
from ateam.tables.raw import RawTable
from ateam.tables.writing import csv_text

LARGE_FILE = 2**21
"""From so many characters, Arrow's speed repays the time that it takes to import."""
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


def read_delimited(
    text: str, encoding: str, called_csv: bool, known: Sequence[str] | None
) -> RawTable:
    if hint := re.match(r'"?sep=(.)"?(?:\r\n?|\n)', text, re.I):  # a line for Excel
        text = text[hint.end() :]
    lines = _first_lines(text)
    separator = hint[1] if hint else _find_separator(lines)
    reader = _reader(lines, separator)
    head, line_counts = [], [0]
    for row in _checked(reader):
        head.append(row)
        line_counts.append(reader.line_num)
    check_shape(0, max(map(len, head), default=0) - 1)
    layout = find_layout(head, known)
    if layout.width == 1 and known is None:
        raise InputError(
            "It has one column: no comma, semicolon, tab, bar or space parts its cells."
        )

    table = None
    if len(text) > LARGE_FILE:
        head_size = sum(map(len, lines))
        check_shape(len(text) * len(head) // head_size, layout.width - 1, estimated=True)
        if separator != " " and not any(f'{separator} "' in line for line in lines):
            from ateam.tables.formats.large import read_regular

            start = sum(map(len, lines[: line_counts[layout.start]]))
            table = read_regular(text, start, separator, layout, known)
    table = table or ListedTable.laid_out(_all_rows(text, separator), layout, known)
    line_end = lines[0][len(lines[0].rstrip("\r\n")) :] or "\n"
    suffix = ".tsv" if separator == "\t" and not called_csv else ".csv"
    table.write = Dialect(separator, line_end, encoding, suffix).write
    return table


def _first_lines(text: str) -> list[str]:
    lines, size = [], 0
    for line in islice(_LINE.finditer(text), 5 * HEAD_ROWS):
        lines.append(line[0])
        size += len(line[0])
        if size > _HEAD_CHARACTERS and len(lines) >= 10:
            break
    if max((line.count(",") for line in lines), default=0) > 10 * MOST_COLUMNS:
        check_shape(0, max(line.count(",") for line in lines), estimated=True)
    return lines


def _reader(lines: Sequence[str], separator: str, strict: bool = False) -> "csv.Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _checked(reader: "csv.Reader") -> Iterator[list[str]]:
    try:
        yield from reader
    except csv.Error:
        raise InputError(
            f"A cell near line {reader.line_num} is longer than {csv.field_size_limit():,} "
            "characters. Is a quotation mark not closed?"
        ) from None


def _find_separator(lines: list[str]) -> str:
    """The one that parts most lines alike. Commas and spaces lose ties: cells often hold them."""
    lines = [line for line in lines[:HEAD_ROWS] if not line.startswith("#")] or lines
    scores = {}
    for separator in "\t;|, ":
        try:
            widths = [len(row) for row in _reader(lines, separator) if not is_blank(row)]
        except csv.Error:
            continue
        parted = Counter(width for width in widths if width > 1)
        if parted.total() >= max(1, len(widths) / 2) and not (separator == " " and scores):
            scores[separator] = (max(parted.values()) + parted.total()) / len(widths)
    return max(scores, key=scores.__getitem__, default=",")


def _all_rows(text: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(text, newline="").readlines()
    reader = _reader(lines, separator)
    rows, start = [], 0
    for row in _checked(reader):
        if reader.line_num > start + 1:  # a stray quotation mark would swallow rows unnoticed
            try:
                next(_reader(lines[start : reader.line_num], separator, strict=True))
            except csv.Error:
                raise InputError(f"A quotation mark on line {start + 1} is not closed.") from None
        rows.append(row)
        start = reader.line_num
    return rows
