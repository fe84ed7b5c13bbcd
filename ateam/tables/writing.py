"""CSV that we compose, in which users' text cannot become a spreadsheet formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from types import SimpleNamespace
from typing import Any

from ateam.wording import encodable

_STARTS_FORMULA = re.compile(r"[\t\r]|\s*[-+=@\uff0b\uff0d\uff1d\uff20]")
_HARMLESS = re.compile(r"\s*(?:[-+/]+|[=@]|[-+](?:[\d.,]+(?:[eE][-+]?\d+)?%?|inf))\s*")


def as_text_cell(cell: Any) -> Any:
    """Put an apostrophe before a text that would run as a formula. -1, + and +/- would not."""
    if isinstance(cell, str) and _STARTS_FORMULA.match(cell) and not _HARMLESS.fullmatch(cell):
        return "'" + cell
    return cell


def csv_text(rows: Iterable[Sequence[Any]], separator: str = ",", line_end: str = "\n") -> str:
    """The cells as they are, quoted where they need it. None is an empty cell."""
    lines: list[str] = []
    # Only with its own line end, CRLF, does the writer quote both CR and LF.
    csv.writer(SimpleNamespace(write=lines.append), delimiter=separator).writerows(rows)
    return "".join([line[:-2] + line_end for line in lines])


def composed_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    """Rows, the header among them, as UTF-8 CSV."""
    return encodable(csv_text([as_text_cell(cell) for cell in row] for row in rows)).encode()
