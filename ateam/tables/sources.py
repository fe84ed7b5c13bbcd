"""A labelled table from anywhere, and its kept rows and columns back out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ateam.arrays import Ints
from ateam.errors import InputError
from ateam.settings import Reading
from ateam.tables.formats.files import read_file
from ateam.tables.frames import DEFAULT_READING, column_holding, table_from
from ateam.tables.in_memory import FrameTable, raw_table_of
from ateam.tables.raw import RawTable
from ateam.tables.understanding import Understood, understand_with_target
from ateam.tables.writing import composed_csv

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Source:
    """A table as it was understood, and as it was given.

    Rows are given as in `Table.positions`, and columns as in `Column.position`.
    """

    understood: Understood
    path: Path | None
    raw: RawTable = field(repr=False)

    @property
    def target_at(self) -> int | None:
        return self.understood.target_at

    def kept_frame(self, rows: Ints, columns: Iterable[int]) -> "pd.DataFrame | None":
        """These rows and columns with their index and dtypes, if the source is a DataFrame."""
        if not isinstance(self.raw, FrameTable):
            return None
        return self.raw.frame.iloc[rows, self._sources(columns)]

    def write_kept(self, rows: Iterable[int], columns: Iterable[int], folder: Path) -> Path:
        """Write `reduced.<ext>`: CSV, TSV, xlsx and Parquet as such, and anything else as CSV."""
        kept, stem = sorted(map(int, rows)), Path(folder) / "reduced"
        if self.raw.write:
            return self.raw.write(self.raw, kept, self._with_target(columns), stem)
        cells, path = self.kept_lists(kept, columns), stem.with_suffix(".csv")
        path.write_bytes(composed_csv([list(cells), *zip(*cells.values(), strict=True)]))
        return path

    def _sources(self, columns: Iterable[int]) -> list[int]:
        target = len(self.raw.names) if self.target_at is None else self.target_at
        return [column + (column >= target) for column in map(int, columns)]

    def _with_target(self, columns: Iterable[int]) -> list[int]:
        return sorted(self._sources(columns) + ([] if self.target_at is None else [self.target_at]))

    def kept_lists(self, rows: list[int], columns: Iterable[int]) -> dict[str, list[Any]]:
        """By name, these columns and the target: their cells as given, in the rows' order."""
        sources = self._with_target(columns)
        names = [self.raw.names[at] for at in sources]
        cells = dict(zip(names, self.raw.as_given(rows, sources), strict=True))
        if self.target_at is None:
            cells[self.understood.target] = self._labels_of(rows)
        return cells

    def _labels_of(self, rows: Sequence[int]) -> list[Any]:
        table = self.understood.table
        codes = np.full(self.understood.n_rows, -1)
        codes[table.positions] = table.labels
        classes = [*table.classes.tolist(), None]
        return [classes[code] for code in codes[rows].tolist()]


def source_from(X: Any, y: Any, reading: Reading, groups: Any) -> Source:
    """`open_source` for a path or a name, and `source_of` for anything else."""
    if not isinstance(X, str | PathLike):
        return source_of(X, y, reading, groups)
    if y is not None or groups is not None:
        raise InputError("A file's labels and groups are columns: name them as target and groups.")
    return open_source(X, reading)


def open_source(source: str | PathLike[str], reading: Reading = DEFAULT_READING) -> Source:
    """Read a file, `sklearn:NAME` or `openml:NAME_OR_ID`."""
    scheme, colon, name = str(source).partition(":")
    path = None
    if colon and scheme in ("sklearn", "openml"):
        from ateam.tables.formats.published import read_bundled, read_openml

        raw = read_bundled(name) if scheme == "sklearn" else read_openml(name)
    else:
        path = Path(source).expanduser()
        raw = read_file(path, reading)
    try:
        return Source(understand_with_target(raw, reading), path, raw)
    except InputError as error:
        for notice in raw.notices:  # another sheet, header or encoding may be the cause
            error.add_note(f"Note: {notice}")
        raise


def source_of(X: Any, y: Any, reading: Reading = DEFAULT_READING, groups: Any = None) -> Source:
    """A table given in Python, as `frames.table_from` takes it."""
    raw = raw_table_of(X)
    if reading.target is None and (name := column_holding(raw, y)):
        y, reading = None, reading.but(target=name)
    return Source(table_from(raw, y, reading, groups), None, raw)


def read_new_rows(
    path: str | PathLike[str],
    names: Sequence[str],
    target: str,
    target_at: int | None,
    reading: Reading = DEFAULT_READING,
) -> RawTable:
    """A file of any format, with or without the target, for `frames.values_for`."""
    raw = read_file(Path(path).expanduser(), reading, known=(*names, target))
    if not raw.named and len(raw.names) == len(names) + 1:
        at = len(names) if target_at is None else target_at
        raw.names = (*names[:at], target, *names[at:])
        raw.named = True
    return raw
