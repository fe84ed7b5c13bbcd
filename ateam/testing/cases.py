"""Small objectives that between them have every kind of limit."""

import numpy as np

from ateam.evaluators.objective import HARD, Objective
from ateam.memory.selection import Selection
from ateam.tables.encoding import Encoding
from ateam.tables.table import Column, Table


def objectives() -> dict[str, Objective]:
    """New ones at each call, since a faulty plug-in may write to them."""
    rng, rows = np.random.default_rng(0), np.arange(60)
    labels = (rows % 3).astype(np.int32)
    values = rng.normal(size=(60, 5)) + np.outer(labels, [1.5, -1, 0, 0, 0])
    values[:, 4] = rng.integers(3, size=60)
    columns = [Column(f"x{at}", at) for at in range(4)]
    columns.append(Column("x4", 4, "category", ("a", "b", "c")))
    table = Table(values, labels, tuple(columns), np.arange(3), rows)
    encoded = Encoding.fit(table, "min-max").encode(table)
    plain = Objective(encoded, rng.uniform(1, 2, 60), 12, 5, row_price=0.002, column_price=0.01)
    return {
        "a plain table": plain,
        "room for one row a class and one column": plain.but(max_rows=3, max_columns=1),
        "a required column, barred rows and two rows a class": plain.but(
            required_columns=np.array([2]), barred=rows < 15, min_per_class=2, max_columns=3
        ),
        "one row of each cluster, and the error count": plain.but(
            clustering=rows % 9, one_per_cluster=True, max_rows=9, sharpness=HARD
        ),
        "fixed rows": plain.but(fixed_rows=rows[:30], max_rows=30),
        "fixed columns": plain.but(required_columns=np.arange(5)),
        "four rows and one column": plain.but(
            table=encoded.take(rows[:4]).take_columns(np.array([4])),
            weights=np.ones(4),
            max_rows=4,
            max_columns=1,
        ),
    }


def random_selection(objective: Objective, rng: np.random.Generator) -> Selection:
    """One that keeps the limits."""
    rows = rng.permutation(len(objective.table))[: rng.integers(6, 12)]
    columns = rng.permutation(objective.table.n_columns)[: rng.integers(2, 5)]
    return objective.repair(rows, columns, rng)
