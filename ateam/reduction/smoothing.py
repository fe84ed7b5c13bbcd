"""The smooth loss's sharpness and prices, by rules of the table's shape.

Only square roots and whole numbers are used, which every processor rounds alike.
"""

from math import sqrt

from ateam.evaluators.objective import Objective

SHARPNESS = 5.0
ROWS_PRICE = 0.003
"""What a selection pays for filling its row limit."""
COLUMN_PRICE = 0.28
"""Divided by the root of the number of rows, as the noise in a loss is."""


def smoothed(objective: Objective, finesse: float) -> Objective:
    """The objective with a margin loss and prices. `finesse` is above 1 where errors are rare."""
    n_rows, n_columns = len(objective.table), objective.table.n_columns
    # More scoring rows need less smoothing, and few of them for each kept row need more.
    room = min(max(sqrt(n_rows / (16 * objective.max_rows)), 0.4), finesse)
    # Among far more columns than rows, some always fit the labels by chance.
    doublings = (n_columns // (4 * n_rows)).bit_length()
    return objective.but(
        sharpness=SHARPNESS * sqrt(sqrt(sqrt(n_rows / 300))) * room,
        row_price=min(0.5 / n_rows, ROWS_PRICE / (finesse * finesse * objective.max_rows)),
        column_price=COLUMN_PRICE * max(1, n_columns.bit_length() / 6) / sqrt(n_rows),
        column_fee=0.5 * doublings / n_rows,
    )
