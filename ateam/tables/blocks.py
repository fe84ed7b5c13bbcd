"""Going through a table in pieces, so that no step needs a second table's memory."""

CELLS_AT_ONCE = 2**16
"""Few enough to stay in the processor's cache."""


def column_blocks(n_columns: int, n_rows: int) -> list[slice]:
    step = max(1, CELLS_AT_ONCE // max(n_rows, 1))
    return [slice(first, first + step) for first in range(0, n_columns, step)]
