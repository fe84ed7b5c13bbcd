"""The margin loss of a whole selection, and of its neighbours by one column."""

import numpy as np
from numpy.typing import ArrayLike

from ateam.arrays import Floats, Ints
from ateam.evaluators.nearest.column_moves import price_flips
from ateam.evaluators.objective import ONE, Objective

NO_FLIPS = np.empty(0, np.int64)


def scoring_arrays(objective: Objective) -> tuple[Ints, Ints, Ints, Ints, Floats, float]:
    table = objective.table
    # A copy, since labels that came through Ray are read-only and would compile apart.
    labels = objective.prepared("writable labels", lambda: np.array(table.labels, np.int32))
    weights, odds = objective.fixed_point_weights, float(objective.tie_odds)
    return table.grid.cells, table.points, table.grid.mismatch, labels, weights, odds


def tilt_for(objective: Objective, n_columns: ArrayLike) -> Floats:
    """Distances grow alike as columns are added, so margins shrink though no answer changes.

    A sharpness that did not make up for this would favour too few columns.
    """
    return np.asarray(objective.sharpness / 16 * np.sqrt(n_columns))


def numbers_first(columns: Ints, mismatch: Ints) -> Ints:
    """The order in which `measure` is fastest."""
    return columns[np.argsort(mismatch[columns], kind="stable")].astype(np.int64)


def flip_losses(objective: Objective, rows: Ints, columns: Ints, flips: Ints) -> Floats:
    table = objective.table
    by_class = rows[np.argsort(table.labels[rows], kind="stable")].astype(np.int64)
    signs = np.ones(table.n_columns, np.int64)
    signs[columns] = -1
    losses = np.zeros(len(flips) + 1, np.int64)
    columns = numbers_first(columns, table.grid.mismatch)
    signs = signs[flips]
    tilts = tilt_for(objective, len(columns) + np.append(signs, 0))
    price_flips(*scoring_arrays(objective), tilts, by_class, columns, flips, signs, losses)
    return losses / ONE
