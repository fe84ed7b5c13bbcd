"""A small generated table with every kind of column, as a user's file would hold it."""

import numpy as np
import pandas as pd

QUICK = {"effort": "fast", "workers": 1, "max_rows": 9, "estimate": False}


def people(rows=90, seed=0):
    """`size` and `town` tell the plans apart. All cells are text, as they stand in a CSV."""
    rng = np.random.default_rng(seed)
    plan = rng.permutation(rows) % 3
    towns = np.array(["Oslo", "Zürich", "New York"])
    days = np.datetime64("2024-01-01") + rng.integers(300, size=rows)
    frame = pd.DataFrame(
        {
            "id": np.arange(1, rows + 1),
            "size": [f"{size:.3f}" for size in rng.normal(plan, 0.3)],
            "town": towns[np.where(rng.random(rows) < 0.7, plan, rng.integers(3, size=rows))],
            "zip": rng.choice(["00202", "10115", ""], rows),
            "joined": np.datetime_as_string(days),
            "plan": np.array(["01", "02", "gold"])[plan],
        }
    )
    return frame.astype(str)


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def read_cells(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)
