"""Many piecewise linear maps applied at once, since a call for each column is slow."""

from typing import NamedTuple

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.compiling import kernel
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


@kernel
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
    places = np.empty(block.shape[1], np.uint32)  # unsigned, so never tested for being negative
    for column in range(first, first + len(block)):
        start, end = starts[column], starts[column + 1]
        if start == end:
            continue
        values, out, filler = block[column - first], mapped[column], fillers[column]
        xs, ys, last = knots[start:end], heights[start:end], np.uint32(end - start - 1)
        for row in range(len(values)):
            values[row] = filler if np.isnan(values[row]) else values[row]
            places[row] = 0
        # All rows halve their range together, without a branch that could be mispredicted.
        left = end - start - 1
        while left > 1:
            half = np.uint32(left >> 1)
            for row in range(len(values)):
                places[row] += half * (xs[np.uint32(places[row] + half)] <= values[row])
            left -= half
        for row in range(len(values)):
            at, value = places[row], values[row]
            after = min(np.uint32(at + 1), last)
            between = (ys[after] - ys[at]) / (xs[after] - xs[at]) * (value - xs[at]) + ys[at]
            out[row] = ys[last] if value >= xs[last] else ys[at] if value <= xs[at] else between
