"""Excel workbooks."""

import datetime
import io
import re
import zipfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ateam.errors import InputError
from ateam.tables.formats.layout import find_layout
from ateam.tables.formats.listed import ListedTable
from ateam.tables.limits import check_file_size, check_shape
from ateam.tables.raw import RawTable, find_name

_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>]*+(?<!/)><(?!/)')
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def read_workbook(data: bytes, wanted: str | int | None, known: Sequence[str] | None) -> RawTable:
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        ]
        if wanted is not None:
            names = [names[find_name(wanted, names, "sheet")]]
        is_ods = b"opendocument" in data[:100]  # whose merged cells calamine cannot tell
        sheets = [book.get_sheet_by_name(name, load_merged_cells=not is_ods) for name in names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"It is a damaged or locked workbook, or another archive, to unpack first ({error})."
        ) from None
    sizes = [sheet.height * (sheet.width - 0.99) for sheet in sheets]  # one column is no table
    if not any(sizes):
        raise InputError(f"The {'workbook' if wanted is None else 'sheet'} is empty.")
    # A sheet that is tiny beside the largest holds notes.
    sheet = next(
        sheet for sheet, size in zip(sheets, sizes, strict=True) if size >= max(sizes) / 10
    )
    rows = _rows_of(sheet, [] if is_ods else sheet.merged_cell_ranges or [])
    table = _Sheet.laid_out(rows, find_layout(rows, known), known)
    if sum(map(bool, sizes)) > 1:
        notice = f"Of {len(sheets)} sheets, {sheet.name!r} is read. --sheet takes another."
        table.notices = (notice, *table.notices)
    table.write = partial(_write, sheet.name)
    return table


class _Sheet(ListedTable):
    def cells(self, column: int, decimal: str = ".") -> Any:
        cells = self.columns[column]
        if all(cell == "" or type(cell) in (int, float) for cell in cells):  # whatever the mark
            return np.array([np.nan if cell == "" else cell for cell in cells], float)
        if all(cell == "" or type(cell) is datetime.timedelta for cell in cells):
            return np.array([cell if cell != "" else None for cell in cells], "timedelta64[us]")
        return super().cells(column, decimal)


def _rows_of(sheet: CalamineSheet, merged: Sequence[Any]) -> list[list[Any]]:
    """A cell that is merged downwards gives its value to each of its rows."""
    rows = [[_whole(cell) for cell in row] for row in sheet.to_python()]
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in merged:
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def _whole(cell: Any) -> Any:
    """Excel holds every number as a float, and shows 1.0 as 1."""
    return int(cell) if type(cell) is float and abs(cell) < 1e15 and cell.is_integer() else cell


def _check_size(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, however few of its cells are filled."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_file_size(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/") and name.endswith(".xml"):
                check_shape(*_extent(archive.read(name)))


def _extent(sheet: bytes) -> tuple[int, int]:
    """The last filled row and column. The extent that a sheet declares counts formatting too."""
    last_row, columns = b"0", {b""}
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        last_row = cell[2]
    letters = max(columns, key=lambda letters: (len(letters), letters))
    return int(last_row), sum((code - 64) * 26**at for at, code in enumerate(reversed(letters)))


class _Exact(float):
    """XlsxWriter formats a number with 16 digits, and some need 17."""

    def __format__(self, _: str) -> str:
        return repr(self)


def _write(
    name: str, raw: RawTable, rows: Sequence[int], columns: Sequence[int], stem: Path
) -> Path:
    import xlsxwriter

    path = stem.with_suffix(".xlsx")
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet(re.sub(r"[][:*?/\\']", " ", name)[:31])
        formats = {
            kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()
        }
        for down, row in enumerate(raw.rows_as_given(rows, columns)):
            for across, cell in enumerate(row):
                if isinstance(cell, float):
                    sheet.write_number(down, across, _Exact(cell))
                elif not isinstance(cell, str):
                    sheet.write(down, across, cell, formats.get(type(cell)))
                elif cell:  # plain `write` would turn some texts into formulas or links
                    sheet.write_string(down, across, cell)
    return path
