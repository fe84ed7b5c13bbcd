"""CSV that we compose, in which users' text cannot become a spreadsheet formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    import pandas as pd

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


def write_composed_rows(rows: Iterable[Sequence[Any]], to: str | PathLike[str] | TextIO) -> None:
    """Write rows, the header among them, as UTF-8 CSV."""
    text = csv_text([as_text_cell(cell) for cell in row] for row in rows)
    if isinstance(to, str | PathLike):
        Path(to).write_text(text, encoding="utf-8", newline="")
    else:
        to.write(text)


def write_composed_csv(frame: "pd.DataFrame", to: str | PathLike[str] | TextIO) -> None:
    """Write a DataFrame, without its index, to a path or an open text stream."""
    cells = frame.astype(object).where(frame.notna(), None)
    write_composed_rows([frame.columns.tolist(), *cells.to_numpy().tolist()], to)
