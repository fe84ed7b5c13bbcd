"""Arrays, lists, sparse matrices and DataFrames as raw tables."""

import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ateam.arrays import Floats
from ateam.errors import InputError
from ateam.tables.labels import Labels, labels_from_vector
from ateam.tables.limits import check_shape
from ateam.tables.raw import RawTable
from ateam.tables.texts import Cells, Texts, text_of

if TYPE_CHECKING:
    import pandas as pd

_COMPLEX = "Complex data not supported: the table holds complex numbers."


class ArrayTable(RawTable):
    """A numpy array, or a scipy sparse array in CSC form."""

    def __init__(self, array: Any) -> None:
        if array.dtype.kind == "c":
            raise InputError(_COMPLEX)
        super().__init__(None, array.shape[0], [array.dtype.kind in "biuf"] * array.shape[1])
        self.array = array

    def _dense(self, columns: Sequence[int], rows: Sequence[int] | None = None) -> Any:
        part = (self.array if rows is None else self.array[list(rows)])[:, list(columns)]
        return part if isinstance(part, np.ndarray) else part.toarray()

    def numbers(self, columns: list[int]) -> Floats:
        return np.asarray(self._dense(columns), float)

    def cells(self, column: int, decimal: str = ".") -> Cells:
        cells: Cells = self._dense([column])[:, 0]
        if self.array.dtype.kind in "biufMm":
            return cells
        listed = np.asarray(cells).tolist()
        return np.array(listed) if set(map(type, listed)) == {float} else Texts.of(listed)

    def labels(self, column: int) -> Labels:
        return labels_from_vector(self._dense([column]))

    def as_given(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[Any]]:
        return list(self._dense(columns, rows).T.tolist())


class FrameTable(RawTable):
    """A pandas DataFrame."""

    def __init__(self, frame: "pd.DataFrame") -> None:
        kinds = [dtype.kind for dtype in frame.dtypes.tolist()]
        if "c" in kinds:
            raise InputError(_COMPLEX)
        header: list[Any] = frame.columns.tolist()
        named = header != list(range(len(header)))
        super().__init__(header if named else None, len(frame), [kind in "biuf" for kind in kinds])
        self.frame = frame

    def numbers(self, columns: list[int]) -> Floats:
        whole = columns == list(range(len(self.names)))
        part = self.frame if whole else self.frame.take(columns, axis=1)
        return part.to_numpy(float, copy=True, na_value=np.nan)

    def cells(self, column: int, decimal: str = ".") -> Cells:
        series = self.frame.iloc[:, column]
        if getattr(series.dtype, "tz", None):
            series = series.dt.tz_convert(None)
        if series.dtype.kind in "biufMm" and (cells := series.to_numpy()).dtype.kind != "O":
            return cells
        try:
            codes, distinct = series.array.factorize()
        except (TypeError, NotImplementedError):  # lists or dicts in the cells
            return Texts.of(series)
        words = [text_of(value) for value in distinct.tolist()]
        return Texts(codes, words, declared=series.dtype.name == "category")

    def labels(self, column: int) -> Labels:
        return labels_from_vector(self.frame.iloc[:, column])

    def as_given(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[Any]]:
        part = self.frame.iloc[list(rows), list(columns)].astype(object)
        return list(part.where(part.notna(), None).to_numpy().T.tolist())


def raw_table_of(X: Any) -> RawTable:
    """Wrap a table given in Python. A library that is not imported cannot have made it."""
    if isinstance(X, RawTable):
        return X
    if _is_a(X, "pandas", "DataFrame"):
        return FrameTable(X)
    if _is_a(X, "polars", "DataFrame") or _is_a(X, "pyarrow", "Table"):
        from ateam.tables.arrow import ArrowTable

        return ArrowTable.of(X.to_arrow() if hasattr(X, "to_arrow") else X)
    is_sparse = hasattr(X, "tocsc")
    if not is_sparse and _has_named_fields(X):  # a sparse matrix in DOK form is a dict too
        import pandas as pd

        is_one_row = isinstance(X, Mapping) and not any(map(np.ndim, X.values()))
        return FrameTable(pd.DataFrame([X] if is_one_row else X))
    array = X if is_sparse else _as_array(X)
    if array.ndim != 2:
        raise InputError(
            f"Expected a 2D table of rows and columns, but got {array.ndim} dimension(s). Reshape "
            "your data: array.reshape(-1, 1) makes one column, and array.reshape(1, -1) one row."
        )
    if is_sparse:
        check_shape(0, array.shape[1])
    return ArrayTable(array.tocsc() if is_sparse else array)


def _is_a(X: Any, library: str, name: str) -> bool:
    return isinstance(X, getattr(sys.modules.get(library), name, ()))


def _has_named_fields(X: Any) -> bool:
    """Whether this is a dict of cells or columns, a list of dicts or a structured array."""
    first = X[0] if isinstance(X, list) and X else X
    return isinstance(first, Mapping) or (isinstance(X, np.ndarray) and bool(X.dtype.names))


def _as_array(X: Any) -> Any:
    if isinstance(X, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(X), np.array(None), X.data)
    try:
        array = np.asarray(X)
    except ValueError:
        raise InputError("The rows of the table differ in length.") from None
    # Among texts, numpy would turn a list's numbers into text.
    return np.array(X, object) if array.dtype.kind == "U" and isinstance(X, list) else array
