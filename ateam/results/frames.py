"""Kept rows as a DataFrame. Texts are as in the reduced file, since pandas holds only UTF-8."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ateam.arrays import Floats
from ateam.tables.table import Column, Table
from ateam.wording import encodable


def frame_of(kept: Table, target: str, given: pd.DataFrame | None = None) -> pd.DataFrame:
    """In the source's order, with the target last. `given` are the same cells as they came."""
    kept = kept.take(np.argsort(kept.positions))
    if given is None:
        given = pd.DataFrame(
            dict(enumerate(map(_cells, kept.columns, kept.values.T))), index=kept.positions
        )
    frame = given.set_axis([encodable(column.name) for column in kept.columns], axis=1).copy()
    classes = _encodable(kept.classes) if kept.classes.dtype.kind in "OU" else kept.classes
    frame[encodable(target)] = classes[kept.labels]
    return frame


def _cells(column: Column, values: Floats) -> Any:
    if column.kind == "category":
        return _encodable([*column.categories, None])[np.nan_to_num(values, nan=-1).astype(int)]
    if column.kind == "date":  # days hold a time to about a microsecond
        return pd.to_datetime(np.rint(values * 86_400e3), unit="ms")
    return values


def _encodable(cells: Iterable[Any]) -> NDArray[Any]:
    return np.fromiter(
        (encodable(cell) if isinstance(cell, str) else cell for cell in cells), object
    )
