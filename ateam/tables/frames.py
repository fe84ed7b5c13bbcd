"""Tables given in Python: understanding one, and reading new rows in the same way."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ateam.arrays import Floats
from ateam.errors import InputError
from ateam.settings import Reading
from ateam.tables.in_memory import raw_table_of
from ateam.tables.kinds import read_as
from ateam.tables.labels import labels_from_vector
from ateam.tables.limits import check_shape
from ateam.tables.raw import RawTable, match_name
from ateam.tables.table import Column
from ateam.tables.texts import Texts
from ateam.tables.understanding import Understood, understand, understand_with_target
from ateam.tables.values import clip
from ateam.wording import first_few

__all__ = ["Understood", "table_from", "values_for"]

DEFAULT_READING = Reading()


def table_from(
    X: Any, y: Any, reading: Reading = DEFAULT_READING, groups: Any = None
) -> Understood:
    """Understand a pandas or polars DataFrame, an array, a list of rows or a sparse matrix.

    `y` may be None if `reading.target` names a column of `X`.
    """
    raw = raw_table_of(X)
    group_names = None if groups is None else Texts.of(np.ravel(np.asarray(groups)).tolist())
    if y is None:
        if reading.target is None:
            raise InputError("Reducing requires y to be passed, but the target y is None.")
        return understand_with_target(raw, reading, group_names)
    labels, target = labels_from_vector(y), name_for_labels(raw, y, reading)
    if (name := _own_name(y)) in raw.names:
        notice = f"A column has the labels' own name, {name!r}. If it holds them, ignore it."
        labels = labels._replace(notices=(notice,))
    return understand(raw, labels, target, reading, None, group_names)


def column_holding(raw: RawTable, y: Any) -> str | None:
    """The name of the column that `y` is, as in `reduce(frame, frame.y)`."""
    if (name := _own_name(y)) is None or name not in raw.names:
        return None
    own = labels_from_vector(y).codes
    return name if np.array_equal(raw.labels(raw.names.index(name)).codes, own) else None


def name_for_labels(raw: RawTable, y: Any, reading: Reading) -> str:
    """The target's name, when its labels come apart from the table."""
    target = str(reading.target or _own_name(y) or "class")
    while target in raw.names:
        target += "_"
    return target


def _own_name(y: Any) -> str | None:
    """Of a series, or of a frame's only column."""
    name = next(iter(y.columns), None) if hasattr(y, "columns") else getattr(y, "name", None)
    return name if isinstance(name, str) else None


def values_for(X: Any, columns: Sequence[Column], names: Sequence[str], named: bool) -> Floats:
    """New rows' values in these columns, given the `names` and `named` of the training table."""
    raw = raw_table_of(X)
    check_shape(raw.n_rows, len(columns))
    sources = _locate(raw, columns, names, named)
    is_plain = [
        raw.plain[at] and column.kind == "number" and column.unit != "%"
        for at, column in zip(sources, columns, strict=True)
    ]
    values = raw.with_plain(sources, is_plain)
    for index, (at, column) in enumerate(zip(sources, columns, strict=True)):
        if not is_plain[index]:
            is_spelt = column.kind == "category" or column.unit == "%"
            cells = raw.texts(at) if is_spelt else raw.cells(at, column.decimal)
            values[:, index] = read_as(cells, column, raw.decimal)
    clip(values)
    return values


def _locate(
    raw: RawTable, columns: Sequence[Column], names: Sequence[str], named: bool
) -> list[int]:
    if raw.named:
        index = {name: at for at, name in enumerate(raw.names)}
        found = [index.get(column.name, -1) for column in columns]
        for place, column in enumerate(columns):
            if found[place] < 0 and (at := match_name(column.name, raw.names)) is not None:
                # A column that differs only by case may be another of the training table's.
                found[place] = -1 if raw.names[at] in names else at
        missing = [repr(column.name) for column, at in zip(columns, found, strict=True) if at < 0]
        if not missing:
            return found
        if named:
            what = "columns" if len(missing) > 1 else "column"
            raise InputError(f"The new rows lack the {what} {first_few(missing, 8)}.")
    if len(raw.names) == len(names):
        return [column.position for column in columns]
    raise InputError(
        f"X has {len(raw.names)} features, but ateam is expecting {len(names)} features as input. "
        "Without names, columns are matched by position, so all of them are needed."
    )
