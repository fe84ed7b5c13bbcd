"""Parquet."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ateam.errors import InputError
from ateam.tables.arrow import ArrowTable
from ateam.tables.limits import check_shape
from ateam.tables.raw import RawTable


def read_parquet(data: memoryview) -> RawTable:
    try:
        file = pq.ParquetFile(pa.BufferReader(pa.py_buffer(data)))
        check_shape(file.metadata.num_rows, file.metadata.num_columns - 1)
        cells = file.read()
    except pa.ArrowException as error:
        raise InputError(f"It is a damaged Parquet file ({error})") from None
    table = ArrowTable.of(cells)
    # pandas stores a DataFrame's index after its columns.
    described = cells.schema.pandas_metadata or {}
    index = described.get("index_columns", [])
    table.declared_target = -1 - sum(name in index for name in cells.column_names)
    # Its dtypes still hold for the kept rows, but its index does not.
    kept = {"pandas": json.dumps(described | {"index_columns": []})} if described else None
    table.write = partial(_write, cells.replace_schema_metadata(kept))
    return table


def _write(
    cells: pa.Table, raw: RawTable, rows: Sequence[int], columns: Sequence[int], stem: Path
) -> Path:
    path = stem.with_suffix(".parquet")
    pq.write_table(cells.select(columns).take(pa.array(rows, pa.int64())), path)
    return path
