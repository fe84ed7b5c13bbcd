"""libsvm's sparse format: a label, then index:value pairs."""

import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.datasets import load_svmlight_file

from ateam.errors import InputError
from ateam.tables.in_memory import ArrayTable
from ateam.tables.labels import Labels, labels_from_texts
from ateam.tables.limits import check_shape
from ateam.tables.raw import RawTable
from ateam.tables.texts import Texts


class _Libsvm(ArrayTable):
    """Columns named after their index, and then the label as it is spelt."""

    target_basis = "each line's first field"

    def __init__(self, array: Any, first_index: int, spelt: list[str]) -> None:
        super().__init__(array)
        self.names = (*(f"x{first_index + at}" for at in range(array.shape[1])), "class")
        self.named, self.plain, self.spelt = True, [*self.plain, False], spelt

    def cells(self, column: int, decimal: str = ".") -> Any:
        return super().cells(column) if self.plain[column] else Texts.of(self.spelt)

    def labels(self, column: int) -> Labels:
        return labels_from_texts(self.texts(column))

    def as_given(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[Any]]:
        numbers = iter(super().as_given(rows, [at for at in columns if self.plain[at]]))
        return [
            [str(value).removesuffix(".0") for value in next(numbers)]
            if self.plain[at]
            else [self.spelt[row] for row in rows]
            for at in columns
        ]


def read_libsvm(text: str, known: Sequence[str] | None) -> RawTable:
    try:
        array, _ = load_svmlight_file(io.BytesIO(text.encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise InputError(f"It begins as a libsvm file, but: {error}") from None
    # New rows need not mention the first or the last column.
    indices = [int(name[1:]) for name in known or () if re.fullmatch(r"x\d+", name)]
    first = int(0 not in indices and not np.any(array.indices == 0))
    width = max(array.shape[1], max(indices, default=0) + 1)
    check_shape(array.shape[0], width - first)
    array.resize(array.shape[0], width)
    return _Libsvm(array.tocsc()[:, first:], first, re.findall(r"^[ \t]*([^\s#]+)", text, re.M))
