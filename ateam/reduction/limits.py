"""The user's limits as counts, checked against the table."""

from typing import NamedTuple

import numpy as np

from ateam.arrays import Ints
from ateam.errors import InputError
from ateam.settings import Settings, count_of
from ateam.tables.table import Table


class Limits(NamedTuple):
    min_rows: int
    max_rows: int | None
    """None if validation is to choose."""
    max_columns: int
    required_columns: Ints


def limits_of(table: Table, settings: Settings) -> Limits:
    """Raises an InputError if no selection can keep them."""
    n_columns = len(table.columns)
    min_rows = int(np.minimum(np.bincount(table.labels), settings.min_per_class).sum())
    max_rows = None if settings.max_rows is None else count_of(settings.max_rows, len(table))
    if max_rows is not None and max_rows < min_rows:
        raise InputError(
            f"max_rows allows {max_rows} of the rows, but {min_rows} are needed to keep "
            f"{settings.min_per_class} of each of the {len(table.classes)} classes."
        )
    if max_rows is not None and settings.search == "columns" and max_rows < len(table):
        raise InputError("max_rows cannot be kept when only columns are searched.")
    required = np.flatnonzero(
        [each.required or settings.search == "rows" for each in table.columns]
    )
    max_columns = count_of(settings.max_columns or n_columns, n_columns)
    if max_columns < len(required):
        why = "only rows are searched" if settings.search == "rows" else "`keep` names them"
        raise InputError(
            f"max_columns allows {max_columns} of the columns, but {len(required)} have to stay: "
            f"{why}."
        )
    return Limits(min_rows, max_rows, max_columns, required)
