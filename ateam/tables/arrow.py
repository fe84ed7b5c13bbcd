"""Arrow columns as a raw table: what text files, Parquet and polars give."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ateam.arrays import Floats
from ateam.tables.labels import Labels, labels_from_texts, labels_from_vector
from ateam.tables.raw import RawTable
from ateam.tables.texts import GAP_WORDS, Cells, Texts, text_of
from ateam.tables.threads import for_each

_GAPS = pa.array(sorted(GAP_WORDS))


class ArrowTable(RawTable):
    """Columns with types of their own."""

    def __init__(self, header: Iterable[Any] | None, columns: Sequence[pa.ChunkedArray]) -> None:
        plain = [_is_number(column.type) for column in columns]
        super().__init__(header, len(columns[0]) if columns else 0, plain)
        self.columns = columns

    @classmethod
    def of(cls, table: pa.Table) -> Self:
        return cls(table.column_names, table.columns)

    def numbers(self, columns: list[int]) -> Floats:
        values = np.empty((self.n_rows, len(columns)), order="F")
        self.fill(values, dict(enumerate(columns)))
        return values

    def fill(self, values: Floats, columns: dict[int, int]) -> None:
        def put(index: int) -> None:
            parts = self.columns[columns[index]].cast(pa.float64(), safe=False).chunks
            arrays = [part.to_numpy(zero_copy_only=False) for part in parts]
            np.concatenate([np.empty(0), *arrays], out=values[:, index])

        for_each(put, columns, self.n_rows)

    def cells(self, column: int, decimal: str = ".") -> Cells:
        cells = self.columns[column]
        if self.plain[column]:
            return self.numbers([column])[:, 0]
        if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
            return np.asarray(cells.cast(pa.timestamp("us"), safe=False).to_numpy())
        if pa.types.is_duration(cells.type):
            return np.asarray(cells.to_numpy())
        if cells.type in (pa.string(), pa.large_string()):
            numbers = _plain_numbers(cells, self.decimal or decimal)
            if numbers is not None:
                return numbers
        return self.texts(column)

    def texts(self, column: int) -> Texts:
        cells = self.columns[column]
        declared = pa.types.is_dictionary(cells.type)
        if pa.types.is_nested(cells.type) or pa.types.is_null(cells.type):
            return Texts.of(cells.to_pylist())
        if declared:  # its dictionary may hold values that no row has
            cells = pa.chunked_array(
                [part.dictionary_decode() for part in cells.chunks], cells.type.value_type
            )
        encoded = cells.dictionary_encode().combine_chunks()
        words = [text_of(value) for value in encoded.dictionary.to_pylist()]
        return Texts(encoded.indices.fill_null(-1).to_numpy(), words, declared)

    def labels(self, column: int) -> Labels:
        cells = self.columns[column]
        if self.plain[column] or pa.types.is_dictionary(cells.type):
            return labels_from_vector(np.array(cells.to_pylist(), object))
        return labels_from_texts(self.texts(column), typed=False)

    def as_given(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[Any]]:
        taken = pa.array(rows, pa.int64())
        return [self.columns[at].take(taken).to_pylist() for at in columns]


def _is_number(kind: pa.DataType) -> bool:
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean)
    return any(test(kind) for test in tests)


def _plain_numbers(cells: pa.ChunkedArray, decimal: str) -> Floats | None:
    """Text as numbers, if it has only gaps and numbers in the usual form. This is the fast way."""
    if decimal == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    parts = []
    # A cast that fails is slow, so the first cells go alone, and one failure is the last.
    has_gaps = False
    for part in (*cells[:64].chunks, *cells[64:].chunks):
        numbers = None if has_gaps else _cast(part)
        if numbers is None:
            has_gaps = True
            trimmed = pc.ascii_trim_whitespace(part)
            numbers = _cast(pc.if_else(pc.is_in(trimmed, _GAPS), None, trimmed))
            if numbers is None:
                return None
        parts.append(numbers)
    return np.concatenate([np.empty(0), *parts])


def _cast(texts: pa.Array) -> Floats | None:
    try:
        return np.asarray(texts.cast(pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None
