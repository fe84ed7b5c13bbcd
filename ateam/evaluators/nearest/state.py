"""The arrays that the kernels share, and the margin loss."""

from typing import NamedTuple

import numpy as np

from ateam.arrays import Bools, Floats, Ints
from ateam.compiling import inlined

# Lines of State.near and State.holder.
NEAREST_OWN, SECOND_OWN, NEAREST_OTHER, SECOND_OTHER = range(4)
# Lines of State.losses: a row's loss, and what it gains if its nearest own or other row goes.
LOSS, WITHOUT_OWN, WITHOUT_OTHER = range(3)
# Places in State.totals.
N_KEPT, N_COLUMNS, TOTAL_LOSS, WORK = range(4)
BLOCK = 512
"""Rows that are gathered to have their neighbours found together."""


class State(NamedTuple):
    """One walk's view of the table.

    Invariant: for each row, `near` holds the squared distances to its two nearest kept rows of
    its own class and the two nearest of other classes, itself left out, and `holder` says which
    rows those are. Where there is none they hold FAR and the row itself. `losses`, `drop_cost`
    and `totals` follow from those, in fixed point.
    """

    cells: Ints
    points: Ints
    """`cells` transposed: rows x columns."""
    mismatch: Ints
    labels: Ints
    weights: Floats
    tie_odds: float
    tilt: float
    """The sharpness as `margin_loss` takes it, for this many columns: see `scoring.tilt_for`."""

    columns: Ints
    kept: Ints
    row_kept: Bools
    class_counts: Ints
    totals: Ints
    near: Ints
    holder: Ints
    losses: Ints
    drop_cost: Ints
    """For each kept row, the loss that dropping it adds."""

    # Scratch space.
    measured: Ints
    flags: Ints
    flag_words: Ints
    """The same memory as `flags`, eight at a time."""
    touched: Ints
    swap_cost: Ints
    block: Ints
    block_near: Ints
    """`near`, `holder`, the row and its label, for each row of `block`."""
    measured_block: Ints


class Rules(NamedTuple):
    """Which row moves are allowed, and a row's price."""

    max_rows: int
    row_price: int
    class_minimums: Ints
    clusters: Ints
    frozen: Bools
    """Rows that may neither come nor go."""
    within_clusters: bool
    swaps_only: bool


@inlined
def margin_loss(own: int, other: int, weight: float, tilt: float, odds: float) -> int:
    """A row's loss in fixed point, from its squared distances to its own class and to others.

    Close to `weight * sigmoid(8 * tilt * (own - other) / (own + other) + log(odds))`, but made
    of the four exactly rounded operations, so every processor agrees on it.
    """
    both = np.float64(own) + np.float64(other) + 1.0
    lean = tilt * (np.float64(own) - np.float64(other))
    wrong, right = max(both + lean, 0.0), max(both - lean, 0.0)
    wrong, right = wrong * wrong, right * right
    wrong, right = odds * (wrong * wrong), right * right
    return np.int64(weight * (wrong / (wrong + right)))  # type: ignore[return-value]


@inlined
def margin_slope(own: int, other: int, weight: float, tilt: float, odds: float) -> float:
    """`margin_loss` rises with `own` as this times `other`, and falls with `other` as this times
    `own`, but for a factor that all rows share."""
    both = np.float64(own) + np.float64(other) + 1.0
    lean = tilt * (np.float64(own) - np.float64(other))
    if abs(lean) >= both:
        return 0.0
    share = margin_loss(own, other, weight, tilt, odds) / max(weight, 1.0)
    return float(weight * share * (1 - share) / (both * both - lean * lean))


@inlined
def measuring_work(n_rows: int, n_columns: int) -> int:
    """Ticks to measure from one point to so many rows, and to glance at the distances."""
    return 40 + 2 * n_columns + n_rows * (n_columns + 4) // 42
