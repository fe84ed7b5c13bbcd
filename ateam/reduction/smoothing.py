"""The smooth loss's sharpness and prices, by rules of the table's shape.

Only square roots and whole numbers are used, which every processor rounds alike.
"""

from math import sqrt

import numpy as np

from ateam.distances import nearest_rows
from ateam.evaluators.objective import Objective

SHARPNESS = 5.0
ROWS_PRICE = 0.003
"""What a selection pays for filling its row limit."""
COLUMN_PRICE = 0.24
"""Divided by the root of the number of rows, as the noise in a loss is."""


def smoothed(objective: Objective, finesse: float) -> Objective:
    """The objective with a margin loss and prices. `finesse` is above 1 where errors are rare."""
    n_rows, n_columns = len(objective.table), objective.table.n_columns
    # More scoring rows need less smoothing, and few of them for each kept row need more.
    room = min(max(sqrt(objective.room), 0.4), finesse)
    # Among far more columns than rows, some always fit the labels by chance.
    doublings = (n_columns // (4 * n_rows)).bit_length()
    return objective.but(
        sharpness=SHARPNESS * sqrt(sqrt(sqrt(n_rows / 300))) * room,
        tie_odds=_tie_odds(objective),
        row_price=min(0.5 / n_rows, ROWS_PRICE / (finesse * finesse * objective.max_rows)),
        column_price=COLUMN_PRICE * max(1, n_columns.bit_length() / 6) / sqrt(n_rows),
        column_fee=0.5 * doublings / n_rows,
    )


def _tie_odds(objective: Objective) -> float:
    """Even, unless random rows of many classes err more often than not.

    A tie that cost less than such a guess would lead the search to rows that tie everywhere.
    """
    table = objective.table
    if table.n_classes <= 2:
        return 1.0
    if objective.max_columns < table.n_columns:
        table = table.take_columns(objective.ranked_columns[: objective.max_columns])
    cut = min(objective.max_rows, (len(table) + 1) // 2)
    known, asked = table.take(slice(cut)), table.take(slice(cut, cut + 500))
    right = np.count_nonzero(known.labels[nearest_rows(known, asked)[0][:, 0]] == asked.labels)
    return float(min(max((len(asked) - right) / (right + 1), 1), table.n_classes - 1))
