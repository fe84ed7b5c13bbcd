"""Many piecewise linear maps applied at once, since a call for each column is slow."""

from typing import NamedTuple

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.compiling import lean_kernel
from ateam.tables.blocks import column_blocks


class Maps(NamedTuple):
    """Column j's knots and heights run from `starts[j]` to `starts[j + 1]`. It may have none."""

    starts: Ints
    knots: Floats
    heights: Floats
    fillers: Floats
    """What stands in for a gap in each column."""


def interpolate(values: Floats, maps: Maps) -> Floats:
    """Rows x columns mapped to float32 columns x rows. A column without knots is left unset."""
    n_rows, n_columns = values.shape
    if n_columns != len(maps.fillers):
        raise ValueError(f"Expected {len(maps.fillers)} columns, but got {n_columns}.")
    mapped = np.empty((n_columns, n_rows), np.float32)
    for part in column_blocks(n_columns, n_rows):
        # Always a copy of one type and layout, so that the kernel is compiled only once.
        block = np.array(values[:, part].T, float, order="C")
        _interpolate(block, part.start, *maps, mapped)
    return mapped


@lean_kernel
def _interpolate(
    block: Floats,
    first: int,
    starts: Ints,
    knots: Floats,
    heights: Floats,
    fillers: Floats,
    mapped: Floats,
) -> None:
    """Map the columns from `first` on as `np.interp` would. Costs cells x log(knots)."""
    for column in range(first, first + len(block)):
        start, last = starts[column], starts[column + 1] - 1
        if last < start:
            continue
        for row in range(block.shape[1]):
            value = block[column - first, row]
            value = fillers[column] if value != value else value
            # Halving by arithmetic: branches here would be mispredicted half of the time.
            at, left = start, last - start
            while left > 1:
                half = left >> 1
                at += half * (knots[at + half] <= value)
                left -= half
            if start == last or value >= knots[last]:
                height = heights[last]
            elif value <= knots[at]:
                height = heights[at]
            else:
                slope = (heights[at + 1] - heights[at]) / (knots[at + 1] - knots[at])
                height = slope * (value - knots[at]) + heights[at]
            mapped[column, row] = height
