"""Tables of awkward shapes, made by rules that no default was chosen on. The target is `class`."""

from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs, make_classification

from experiments.benchmarks.common import Fold

SEED = 8


def numbers(n_rows: int, n_columns: int) -> pd.DataFrame:
    """Three classes of two clouds each, in five of the columns. One label in 50 is redrawn."""
    X, y = make_classification(
        n_rows,
        n_columns,
        n_informative=5,
        n_redundant=0,
        n_classes=3,
        class_sep=1.5,
        flip_y=0.02,
        random_state=SEED,
    )
    return _table(X, y)


def mixed(n_rows: int, n_columns: int) -> pd.DataFrame:
    """`numbers`, with every fourth column cut into words, and gaps in the second."""
    table = numbers(n_rows, n_columns)
    for name in table.columns[:-1:4]:
        table[name] = _words(pd.qcut(table[name], 6, labels=False))
    table.loc[::20, "x1"] = np.nan
    return table


def many_classes(n_rows: int, n_columns: int) -> pd.DataFrame:
    """Overlapping clouds of 40 rows, each a class."""
    return _table(
        *make_blobs(n_rows, n_columns, centers=n_rows // 40, cluster_std=3, random_state=SEED)
    )


def texts(n_rows: int, n_columns: int) -> pd.DataFrame:
    """`numbers`, all cut into words: from 4 in the first column to a tenth of the rows."""
    table = numbers(n_rows, n_columns)
    counts = np.geomspace(4, n_rows // 10, n_columns).astype(int)
    for name, count in zip(table.columns[:-1], counts, strict=True):
        table[name] = _words(pd.qcut(table[name], count, labels=False, duplicates="drop"))
    return table


def repeats(n_rows: int, n_columns: int) -> pd.DataFrame:
    """Rows of `numbers` drawn a hundred times each, on average."""
    distinct = numbers(n_rows // 100, n_columns)
    return distinct.sample(n_rows, replace=True, random_state=SEED, ignore_index=True)


SHAPES: dict[str, tuple[Callable[[int, int], pd.DataFrame], tuple[int, int], tuple[int, int]]] = {
    "mixed": (mixed, (500, 12), (12_000, 20)),
    "wide": (numbers, (100, 1000), (1000, 10_000)),
    "tall": (numbers, (5000, 6), (500_000, 6)),
    "many classes": (many_classes, (1000, 10), (16_000, 10)),
    "all text": (texts, (1000, 8), (30_000, 8)),
    "repeated rows": (repeats, (3000, 10), (200_000, 10)),
}
"""Each shape's maker, and the rows and columns of its small and its large table."""


@cache
def generate(shape: str, large: bool) -> pd.DataFrame:
    make, *sizes = SHAPES[shape]
    return make(*sizes[large])


def held_out(shape: str, large: bool) -> Fold:
    """The table without a fifth of its rows, or without 2,000 if that is fewer."""
    table = generate(shape, large)
    X, y, cut = table.drop(columns="class"), table["class"], min(len(table) // 5, 2000)
    return Fold(X[cut:], y[cut:], X[:cut], y[:cut])


def _table(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    features = pd.DataFrame(X.round(4)).add_prefix("x")
    return pd.concat([features, pd.Series(y, name="class")], axis=1)


def _words(codes: pd.Series) -> pd.Series:
    return "kind_" + codes.astype(str)
