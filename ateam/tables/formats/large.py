"""The quick way through a large text file whose rows all have the same number of cells."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ateam.tables.arrow import ArrowTable
from ateam.tables.formats.layout import Layout, data_rows, used_columns
from ateam.tables.labels import Labels, labels_from_texts

_TAIL_ROWS = 10


class TextTable(ArrowTable):
    """Every cell is the text that the file holds."""

    def labels(self, column: int) -> Labels:
        return labels_from_texts(self.texts(column))


def read_regular(
    text: str, start: int, separator: str, layout: Layout, known: Sequence[str] | None
) -> TextTable | None:
    """The table that begins at `start`, or None if its rows need a closer look."""
    names = [str(at) for at in range(layout.width)]
    has_quotes = text.find('"', start) >= 0
    try:
        cells = pyarrow.csv.read_csv(
            pa.py_buffer(text.encode()).slice(len(text[:start].encode())),
            pyarrow.csv.ReadOptions(column_names=names, block_size=max(2**22, 2**14 * len(names))),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if has_quotes and len(cells) < text.count("\n", start) and _has_line_breaks(cells):
        return None
    cells, notices = _without_fillers(cells, layout)
    used = used_columns(layout, lambda at: pc.all(_is_blank(cells[at])).as_py(), known)
    header = layout.header and layout.header[used.start : used.stop]
    table = TextTable(header, cells.columns[used.start : used.stop])
    table.decimal, table.notices = layout.decimal, layout.notices + notices
    return table


def _has_line_breaks(cells: pa.Table) -> bool:
    return any(pc.any(pc.match_substring(column, "\n")).as_py() for column in cells.columns)


def _is_blank(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.equal(pc.ascii_ltrim_whitespace(column), "")


def _without_fillers(cells: pa.Table, layout: Layout) -> tuple[pa.Table, tuple[str, ...]]:
    """Drop rows that are no data, looking closely only at those that may be none."""
    doubtful = _is_blank(cells[0]).to_numpy()
    for column in cells.columns[1:]:
        if doubtful.any():
            doubtful = doubtful & _is_blank(column).to_numpy()
    if layout.header:
        doubtful = doubtful | pc.equal(cells[-1], layout.header[-1]).to_numpy()
    places = np.union1d(np.flatnonzero(doubtful), np.arange(len(cells))[-_TAIL_ROWS:])
    if len(places) > _TAIL_ROWS:
        looked_at = cells.take(places)
    else:  # taking rows would first join all the chunks
        looked_at = cells.slice(len(cells) - len(places))
    rows = [list(row) for row in zip(*looked_at.to_pydict().values(), strict=True)]
    kept, notices = data_rows(rows, layout)
    if len(kept) == len(places):
        return cells, notices
    is_data = np.ones(len(cells), bool)
    is_data[np.delete(places, kept)] = False
    return cells.filter(is_data), notices
