"""The quick way through a large text file whose rows all have the same number of cells."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ateam.arrays import Bools
from ateam.tables.arrow import ArrowTable
from ateam.tables.formats.head import Row
from ateam.tables.formats.layout import Layout, data_rows, used_columns
from ateam.tables.labels import Labels, labels_from_texts
from ateam.tables.numerals import EITHER_MARK
from ateam.tables.texts import GAP_WORDS, PLAIN_NUMBER, Texts
from ateam.tables.threads import for_each

PIECE_BYTES = 2**23
_TAIL_ROWS = 10
_LINE_END = re.compile(rb"[\r\n]+")
_WORDS = pa.dictionary(pa.int32(), pa.string())


@dataclass(frozen=True)
class _Body:
    """The UTF-8 text below the header."""

    data: memoryview
    separator: str
    layout: Layout

    def parse(self, types: Mapping[int, pa.DataType]) -> pa.Table:
        """These columns, as these types."""
        names = [str(at) for at in range(self.layout.width)]
        size = max(PIECE_BYTES, 2**13 * len(names))
        parse = partial(
            pyarrow.csv.read_csv,
            read_options=pyarrow.csv.ReadOptions(
                use_threads=False, column_names=names, block_size=2 * size
            ),
            parse_options=pyarrow.csv.ParseOptions(delimiter=self.separator),
            convert_options=pyarrow.csv.ConvertOptions(
                column_types={str(at): kind for at, kind in types.items()},
                include_columns=[str(at) for at in types],
                check_utf8=False,  # it is quicker to check each distinct text once
                null_values=sorted(GAP_WORDS),
                decimal_point=self.layout.decimal or ".",
            ),
        )
        return pa.concat_tables(for_each(parse, self._pieces(size), size))

    def _pieces(self, size: int) -> Iterator[pa.Buffer]:
        """Whole lines. Arrow's own threads would follow OMP_NUM_THREADS, which is often 1."""
        start = 0
        while start < len(self.data):
            found = _LINE_END.search(self.data, start + size)
            end = found.end() if found else len(self.data)
            yield pa.py_buffer(self.data[start:end])
            start = end


class LargeTable(ArrowTable):
    """Holds numbers parsed, and parses again where their spelling is asked for."""

    def __init__(self, body: _Body, cells: pa.Table, known: Sequence[str] | None) -> None:
        used, beside = used_columns(body.layout, partial(_filled_share, cells), known)
        self.body, self.used = body, used
        self.is_data, notices = _find_data(cells, body.layout, used[-1])
        header = body.layout.header and body.layout.header[used.start : used.stop]
        super().__init__(header, self._data(cells).columns[used.start : used.stop])
        self.decimal, self.notices = body.layout.decimal, body.layout.notices + beside + notices

    def _data(self, cells: pa.Table) -> pa.Table:
        return cells if self.is_data is None else cells.filter(self.is_data)

    def _spelt(self, columns: Sequence[int]) -> ArrowTable:
        types = {self.used[at]: pa.string() for at in columns}
        return ArrowTable(None, self._data(self.body.parse(types)).columns)

    def texts(self, column: int) -> Texts:
        if self.plain[column]:
            return self._spelt([column]).texts(0)
        if self.columns[column].type != _WORDS or self.is_data is not None:
            return super().texts(column)._replace(declared=False)
        encoded = self.columns[column].combine_chunks()
        return Texts(encoded.indices.to_numpy(), encoded.dictionary.to_pylist())

    def labels(self, column: int) -> Labels:
        return labels_from_texts(self.texts(column))

    def as_given(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[Any]]:
        return self._spelt(columns).as_given(rows, range(len(columns)))


def read_regular(
    data: memoryview, separator: str, layout: Layout, head: list[Row], known: Sequence[str] | None
) -> LargeTable | None:
    """The table in `data`, whose first rows are `head`, or None if it needs a closer look."""
    body = _Body(data, separator, layout)
    full_rows = [row for row in head[:50] if len(row) == layout.width]
    if len(full_rows) < 2:
        return None
    likely = [_likely_type(cells, layout.decimal) for cells in zip(*full_rows, strict=True)]
    if known and not layout.decimal:  # only the training table can tell what 1.125 means
        columns = zip(likely, zip(*full_rows, strict=True), strict=True)
        likely = [_WORDS if any(map(EITHER_MARK.match, cells)) else kind for kind, cells in columns]
    if len({row[-1] for row in head if row}) < len(head) / 2:
        likely[-1] = _WORDS  # probably the target, whose spelling counts
    for types in (likely, [pa.string()] * layout.width):
        try:
            cells = body.parse(dict(enumerate(types)))
            texts = [column for column in cells.columns if column.type != pa.float64()]
            has_breaks = any(map(_has_line_break, texts))
        except pa.ArrowInvalid:
            continue
        if has_breaks:  # which may be a stray quotation mark that swallowed rows
            break
        return LargeTable(body, cells, known)
    return None


def _likely_type(cells: Sequence[str], decimal: str | None) -> pa.DataType:
    filled = [cell.strip() for cell in cells if cell not in GAP_WORDS]
    if decimal == ",":
        filled = [cell.translate(str.maketrans(",.", ".,")) for cell in filled]
    return pa.float64() if filled and all(map(PLAIN_NUMBER.fullmatch, filled)) else _WORDS


def _has_line_break(column: pa.ChunkedArray) -> bool:
    words = pa.chunked_array([getattr(part, "dictionary", part) for part in column.chunks])
    words.validate(full=True)  # as UTF-8
    return bool(pc.any(pc.match_substring(words, "\n")).as_py())


def _filled_share(cells: pa.Table, column: int) -> float:
    return float(np.mean(~_where(cells[column], _is_blank)))


def _is_blank(words: pa.Array) -> pa.Array:
    return pc.equal(pc.ascii_ltrim_whitespace(words), "")


def _where(column: pa.ChunkedArray, test: Callable[[pa.Array], pa.Array]) -> Bools:
    """Which cells pass a test of texts. A gap among numbers passes."""
    passed, start = np.zeros(len(column), bool), 0
    for part in column.chunks:
        found = (
            part.is_null() if part.type == pa.float64() else test(getattr(part, "dictionary", part))
        )
        if found.true_count:
            found = found.take(part.indices) if part.type == _WORDS else found
            passed[start : start + len(part)] = found.to_numpy(zero_copy_only=False)
        start += len(part)
    return passed


def _find_data(cells: pa.Table, layout: Layout, last: int) -> tuple[Bools | None, tuple[str, ...]]:
    """Which rows hold data, or None if all do. Only those that may not are looked at closely."""
    name = layout.header[last] if layout.header else ""
    doubtful = _where(cells[last], lambda words: pc.or_(_is_blank(words), pc.equal(words, name)))
    doubtful[-_TAIL_ROWS:] = True
    places = np.flatnonzero(doubtful)
    looked_at = (
        cells.filter(doubtful)
        if len(places) > _TAIL_ROWS
        else cells.slice(places[0] if len(places) else 0)
    )
    columns = [
        ["" if cell is None else cell for cell in column.to_pylist()]
        for column in looked_at.columns
    ]
    kept, notices = data_rows(list(map(list, zip(*columns, strict=True))), layout)
    if len(kept) == len(places):
        return None, notices
    is_data = np.ones(len(cells), bool)
    is_data[np.delete(places, kept)] = False
    return is_data, notices
