"""Cells held in Python lists, as a raw table."""

from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import Any, Self

import numpy as np

from ateam.errors import InputError
from ateam.tables.formats.head import Row
from ateam.tables.formats.layout import Layout, data_rows, is_blank, used_columns
from ateam.tables.limits import check_shape
from ateam.tables.raw import RawTable
from ateam.tables.texts import Cells, Texts


class ListedTable(RawTable):
    """`nominal` are the columns that the file declares to be categories."""

    def __init__(
        self, header: Row | None, columns: Sequence[Sequence[Any]], nominal: Collection[int] = ()
    ) -> None:
        super().__init__(header, len(columns[0]), [False] * len(columns))
        self.columns, self.nominal = columns, nominal

    @classmethod
    def laid_out(cls, rows: Sequence[Row], layout: Layout, known: Sequence[str] | None) -> Self:
        """The table in these rows of a file."""
        kept, notices = data_rows(rows[layout.start :], layout)
        check_shape(len(kept), layout.width - 1)
        body = [rows[layout.start + at] for at in kept]
        for at, row in zip(kept, body, strict=True):
            if len(row) > layout.width and not is_blank(row[layout.width :]):
                raise InputError(
                    f"Row {layout.start + at + 1} has {len(row)} cells, but the table has "
                    f"{layout.width} columns. A cell that holds the separator needs quotes."
                )
        columns = [*zip_longest(*(row[: layout.width] for row in body), fillvalue="")]
        columns += [("",) * len(body)] * (layout.width - len(columns))
        used, beside = used_columns(layout, lambda at: _filled_share(columns[at]), known)
        if n_short := sum(len(row) < used.stop for row in body):
            notices += (f"Rows that end early are filled up with gaps: {n_short:,}.",)
        table = cls(
            layout.header and layout.header[used.start : used.stop], columns[used.start : used.stop]
        )
        table.decimal, table.notices = layout.decimal, layout.notices + beside + notices
        return table

    def cells(self, column: int, decimal: str = ".") -> Cells:
        cells = self.columns[column]
        if column not in self.nominal and (self.decimal or decimal) == ".":
            try:
                # Python takes 1_000 for a number, though in a table it is a code.
                if not any("_" in cell for cell in cells if isinstance(cell, str)):
                    return np.array(cells, float)
            except (ValueError, TypeError):
                pass
        return self.texts(column)

    def texts(self, column: int) -> Texts:
        return Texts.of(self.columns[column])._replace(declared=column in self.nominal)

    def as_given(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[Any]]:
        return [[self.columns[column][row] for row in rows] for column in columns]


def _filled_share(cells: Sequence[Any]) -> float:
    return sum(bool(str(cell).strip()) for cell in cells) / max(len(cells), 1)
