"""The kernel that prices column moves, and selections from scratch."""

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.compiling import kernel, lean_kernel
from ateam.distances import FAR, measure, squared_gap
from ateam.evaluators.nearest.state import margin_loss

BLOCK = 256


@lean_kernel
def _approach(
    block: Ints, column: int, value: int, apart: int, sign: int, measured: Ints, nearest: Ints
) -> None:
    """Lower `nearest` to `measured` with one column's part added (sign 1) or taken out (-1)."""
    step = np.int32(sign * apart)
    if apart:
        for row in range(len(measured)):
            flipped = np.int32(measured[row] + step * (block[column, row] != value))
            nearest[row] = min(nearest[row], flipped)
    elif sign > 0:
        for row in range(len(measured)):
            flipped = np.int32(measured[row] + squared_gap(block[column, row], value))
            nearest[row] = min(nearest[row], flipped)
    else:
        for row in range(len(measured)):
            flipped = np.int32(measured[row] - squared_gap(block[column, row], value))
            nearest[row] = min(nearest[row], flipped)


@kernel
def price_flips(
    cells: Ints,
    points: Ints,
    mismatch: Ints,
    labels: Ints,
    weights: Floats,
    odds: float,
    tilts: Floats,
    rows: Ints,
    columns: Ints,
    flips: Ints,
    signs: Ints,
    losses: Ints,
) -> None:
    """Add to `losses` the loss of `rows` and `columns` with each of `flips` added or taken out.

    The last of `losses` and `tilts` is for no flip. `rows` come sorted by class. The distances over
    `columns` are measured once, so this costs table rows x kept rows x (columns + flips).
    """
    n_lines = len(flips) + 1
    block = np.empty((len(cells), BLOCK), np.int16)
    scratch = np.empty(BLOCK, np.int32)
    in_class = np.empty((n_lines, BLOCK), np.int32)
    own = np.empty((n_lines, BLOCK), np.int32)
    other = np.empty((n_lines, BLOCK), np.int32)
    far = np.int32(FAR)
    for start in range(0, len(labels), BLOCK):
        width = min(BLOCK, len(labels) - start)
        measured, block_labels = scratch[:width], labels[start:]
        for needed in (columns, flips):
            for column in needed:
                source = cells[column, start:]
                for at in range(width):
                    block[column, at] = source[at]
        for line in range(n_lines):
            for at in range(width):
                in_class[line, at] = own[line, at] = other[line, at] = far
        for place, kept in enumerate(rows):
            measure(block, mismatch, columns, points[kept], measured)
            if 0 <= kept - start < width:
                measured[kept - start] = far  # its flips add nothing, being 0 from itself
            for line, column in enumerate(flips):
                value, apart = points[kept, column], mismatch[column]
                _approach(block, column, value, apart, signs[line], measured, in_class[line])
            for at in range(width):
                in_class[n_lines - 1, at] = min(in_class[n_lines - 1, at], measured[at])
            label = labels[kept]
            if place + 1 < len(rows) and labels[rows[place + 1]] == label:
                continue
            for line in range(n_lines):
                for at in range(width):
                    distance, is_own = in_class[line, at], block_labels[at] == label
                    own[line, at] = min(own[line, at], distance if is_own else far)
                    other[line, at] = min(other[line, at], far if is_own else distance)
                    in_class[line, at] = far
        block_weights = weights[start:]
        for line in range(n_lines):
            total, tilt = 0, tilts[line]
            for at in range(width):
                total += margin_loss(own[line, at], other[line, at], block_weights[at], tilt, odds)
            losses[line] += total
