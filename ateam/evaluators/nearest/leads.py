"""Rows that are more worth pricing than random ones, on a table too long to price them all."""

import numpy as np

from ateam.arrays import Bools, Floats, Ints
from ateam.compiling import compile_for, kernel, lean_kernel
from ateam.evaluators.nearest.state import (
    LOSS,
    N_COLUMNS,
    N_KEPT,
    NEAREST_OTHER,
    NEAREST_OWN,
    WORK,
    State,
    margin_slope,
)

MOST_AT_ONCE = 150
"""Leads go stale as moves are made, so they are found afresh after so many."""


class Leads:
    """One walk's supply: rows that lie where a kept row is pulled, and rows that lose much."""

    def __init__(self, state: State, rng: np.random.Generator) -> None:
        self._rng = rng
        self._tried = np.zeros(len(state.labels), bool)
        self._waiting: Ints = np.empty(0, np.int64)
        # With the other kernels of a first search, so that no later, longer table waits for it.
        compile_for(pulled_rows, state, self._tried, 1)

    def take(self, state: State, count: int) -> Ints:
        """The next `count` rows, among which a few may be kept or come twice."""
        if len(self._waiting) < count:
            at_once = min(len(self._tried) // 20, MOST_AT_ONCE)
            self._waiting = self._found(state, max(count, at_once))
        taken, self._waiting = self._waiting[:count], self._waiting[count:]
        return taken

    def _found(self, state: State, count: int) -> Ints:
        if 3 * np.count_nonzero(self._tried) > len(self._tried):
            self._tried[:] = False
        pulled = pulled_rows(state, self._tried, -(-count // int(state.totals[N_KEPT])))
        self._tried[pulled] = True
        losses = np.cumsum(state.losses[LOSS] + 1)
        n_losing = 3 * max(count, len(pulled)) // 2 - len(pulled)
        losing = losses.searchsorted(self._rng.integers(losses[-1], size=n_losing), "right")
        return self._rng.permutation(np.concatenate([pulled, losing]))


@lean_kernel
def _add_pulls(state: State, places: Ints, numbers: Ints, pulls: Floats, holds: Floats) -> None:
    """Sum the loss's downhill slope for each kept row, and how firmly its own class holds it."""
    points = state.points
    for row in range(len(places)):
        own, other = state.near[NEAREST_OWN, row], state.near[NEAREST_OTHER, row]
        slope = margin_slope(own, other, state.weights[row], state.tilt, state.tie_odds)
        if slope == 0:
            continue
        friend, foe = state.holder[NEAREST_OWN, row], state.holder[NEAREST_OTHER, row]
        drawn, pushed = pulls[places[friend]], pulls[places[foe]]
        holds[places[friend]] += slope * other
        for at, column in enumerate(numbers):
            drawn[at] += slope * other * (points[row, column] - points[friend, column])
            pushed[at] -= slope * own * (points[row, column] - points[foe, column])


@kernel
def pulled_rows(state: State, tried: Bools, each: int) -> Ints:
    """For each kept row, up to `each` untried rows near the point that it is pulled to.

    Rows draw the nearest kept row of their class and push away that of another, as in learning
    vector quantisation (Sato and Yamada, 1995). Those that a kept row serves are dealt into
    `each` lots, and the nearest of a lot is taken, which spares a sort. Costs rows x columns.
    """
    n_rows, n_kept = len(tried), state.totals[N_KEPT]
    columns, n_numbers = state.columns[: state.totals[N_COLUMNS]], 0
    for column in columns:  # numbers come first, and categories have no slope
        n_numbers += state.mismatch[column] == 0
    places = np.full(n_rows, n_kept)  # one more place for rows that have no neighbour
    for place in range(n_kept):
        places[state.kept[place]] = place
    pulls, holds = np.zeros((n_kept + 1, n_numbers)), np.zeros(n_kept + 1)
    _add_pulls(state, places, columns[:n_numbers], pulls, holds)
    found, least = np.full(n_kept * each, -1), np.full(n_kept * each, np.inf)
    for row in range(n_rows):
        friend, distance = state.holder[NEAREST_OWN, row], state.near[NEAREST_OWN, row]
        if tried[row] or state.row_kept[row] or friend == row or distance == 0:
            continue
        place, along = places[friend], 0.0
        for at in range(n_numbers):
            step = state.points[row, columns[at]] - state.points[friend, columns[at]]
            along += pulls[place, at] * step
        # But for a constant, the squared distance to the kept row moved by pull / hold.
        away, lot = distance - 2 * along / (holds[place] + 1e-9), place * each + row % each
        if away < least[lot]:
            found[lot], least[lot] = row, away
    state.totals[WORK] += 30_000 + n_rows * (20 + 3 * n_numbers // 2)
    return found[found >= 0]
