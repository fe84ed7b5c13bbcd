"""Prediction from a reduction, beside scikit-learn's 1-NN on the full table.

Each predictor gets the same raw DataFrame through its public `predict`, so matching and encoding
the columns is timed too. The reductions have the default settings.
"""

from collections.abc import Callable, Iterator
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

import ateam
from experiments.benchmarks.common import folds, show, timed, verdict

TARGET = 20


def run(quick: bool) -> None:
    show(
        "Predicting one held-out tenth from a DataFrame, on one core (least CPU time of several)",
        ("data", "predictor", "rows x columns", "accuracy", "ms", "speed-up", f"{TARGET} times"),
        (row for name in ("pendigits", "satimage")[: 2 - quick] for row in _rows(name)),
    )


def _rows(name: str) -> Iterator[tuple[Any, ...]]:
    fold = next(folds(name))
    fitted = ateam.ReducedClassifier(n_jobs=-1).fit(fold.train, fold.train_labels)
    with TemporaryDirectory() as folder:
        ateam.reduce(fold.train, fold.train_labels, estimate=False, out=folder)
        loaded = ateam.load(folder)
    predictors = {
        "scikit-learn's 1-NN": (
            KNeighborsClassifier(1).fit(fold.train, fold.train_labels),
            fold.train.shape,
        ),
        "ReducedClassifier": (fitted, (len(fitted.rows_), len(fitted.columns_))),
        "ateam.load": (loaded, (len(loaded.rows), len(loaded.columns))),
    }
    with threadpool_limits(1):
        seconds = [_least_seconds(each.predict, fold.test) for each, _ in predictors.values()]
    for (called, (predictor, shape)), own in zip(predictors.items(), seconds, strict=True):
        accuracy = 100 * float(np.mean(predictor.predict(fold.test) == fold.test_labels))
        speed_up = seconds[0] / own
        has_target = name == "pendigits" and predictor in (fitted, loaded)
        met = verdict(speed_up >= TARGET) if has_target else ""
        yield name, called, f"{shape[0]:,} x {shape[1]}", accuracy, 1000 * own, speed_up, met


def _least_seconds(predict: Callable[[Any], Any], rows: Any) -> float:
    return min(timed(predict, rows).cpu_seconds for _ in range(25))
