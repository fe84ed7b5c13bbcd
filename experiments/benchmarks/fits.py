"""Cross-validated fits of ReducedClassifier, and the full table's 1-NN to set beside them."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import recall_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from ateam import ReducedClassifier
from experiments.benchmarks.common import LARGE, SMALL, Fold, folds, timed

SIXTEEN = tuple(name for name in SMALL + LARGE if name != "mnist5k")


@cache
def warm_up() -> None:
    """Load the kernels, so that no measured fit pays for that."""
    fold = next(folds("credit"))
    ReducedClassifier(effort="fast").fit(fold.train, fold.train_labels).predict(fold.test)


def fits(name: str, seeds: Iterable[int], n_folds: int | None, **parameters: Any) -> pd.DataFrame:
    """A line for each fold and seed, with the answers for its test rows."""
    warm_up()
    lines = []
    for fold in folds(name, n_folds):
        for seed in seeds:
            model = ReducedClassifier(random_state=seed, **parameters)
            cpu_seconds = timed(model.fit, fold.train, fold.train_labels).cpu_seconds
            rows, columns = len(model.rows_), len(model.columns_)
            lines.append(
                {
                    "rows": rows,
                    "columns %": 100 * columns / fold.train.shape[1],
                    "cells %": 100 * rows * columns / fold.train.size,
                    "cpu": cpu_seconds,
                    **_marks(fold, model),
                }
            )
    return pd.DataFrame(lines)


def full_table(name: str, n_folds: int | None) -> pd.DataFrame:
    """scikit-learn's 1-NN on all of each training fold."""
    return pd.DataFrame(
        _marks(fold, plain_1nn().fit(fold.train, fold.train_labels))
        for fold in folds(name, n_folds)
    )


def plain_1nn() -> Pipeline:
    """On min-max scaled numbers, median-filled gaps and one-hot text, as the rivals saw them."""
    numbers = make_pipeline(SimpleImputer(strategy="median"), MinMaxScaler())
    encoder = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    return make_pipeline(encoder, KNeighborsClassifier(1))


def recalls(lines: pd.DataFrame) -> pd.Series:
    """Each class's recall in percent, over all the test rows of these lines."""
    labels, answers = (pd.concat(lines[key].tolist()) for key in ("labels", "answers"))
    classes = labels.unique()
    return pd.Series(100 * recall_score(labels, answers, labels=classes, average=None), classes)


def _marks(fold: Fold, model: Any) -> dict[str, Any]:
    answers = pd.Series(model.predict(fold.test), fold.test_labels.index)
    accuracy = 100 * (answers == fold.test_labels).mean()
    return {"accuracy": accuracy, "labels": fold.test_labels, "answers": answers}
