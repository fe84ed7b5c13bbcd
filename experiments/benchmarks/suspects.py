"""Suspect rows: finding flipped labels, reducing in spite of them, and time on large tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from ateam import ReducedClassifier
from ateam.outliers import find_outliers
from experiments.benchmarks.common import folds, load, show, timed, verdict

TARGETED = ("segment", "pendigits")


def flip(labels: pd.Series, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The labels with a random tenth changed to another class, and the rows changed."""
    rng = np.random.default_rng(seed)
    classes, codes = np.unique(labels, return_inverse=True)
    rows = rng.permutation(len(codes))[: len(codes) // 10]
    codes[rows] += rng.integers(1, len(classes), len(rows))
    return classes[codes % len(classes)], rows


def found(names: tuple[str, ...]) -> Iterator[list[Any]]:
    for name in names:
        X, y = load(name)
        labels, rows = flip(y, 0)
        suspects, _, seconds = timed(find_outliers, X, labels)
        top = suspects[: len(rows)]
        hits = top[top.row.isin(rows)]
        share = 100 * len(hits) / len(rows)
        mended = 100 * np.mean(hits.likely_label.to_numpy() == y.to_numpy()[hits.row])
        yield [name, share, mended, seconds, verdict(share >= 85) if name in TARGETED else ""]


def reduced(plans: list[tuple[str, int, str]]) -> Iterator[list[Any]]:
    for name, count, effort in plans:
        results = []
        for seed, fold in enumerate(folds(name, count)):
            for labels in (fold.train_labels, flip(fold.train_labels, seed)[0]):
                for barred in (False, True):
                    model = ReducedClassifier(effort=effort, options={"bar_suspects": barred})
                    model.fit(fold.train, labels)
                    results.append(
                        [100 * model.score(fold.test, fold.test_labels), len(model.rows_)]
                    )
        means = np.reshape(results, (count, 4, 2)).mean(axis=0)
        losses = means[:2, 0] - means[2:, 0]
        yield [
            name,
            f"{count}, {effort}",
            *(f"{accuracy:.1f} / {rows:.0f}" for accuracy, rows in means),
            *(f"{loss:.1f} {verdict(loss <= 2) if name in TARGETED else ''}" for loss in losses),
        ]


def times(sizes: tuple[int, ...]) -> Iterator[list[Any]]:
    for size in sizes:
        X, y = make_classification(size, 10, n_informative=6, n_classes=3, random_state=0)
        seconds = timed(find_outliers, X, y).cpu_seconds
        yield [f"{size:,}", seconds, 1e6 * seconds / size]


def run(quick: bool) -> None:
    show(
        "A tenth of the labels flipped: the top tenth of the suspects (chance: 10% flipped)",
        ["set", "flipped %", "of those, true label named %", "CPU s", "85% or more"],
        found(TARGETED[:1] if quick else (*TARGETED, "cancer", "credit", "vehicle", "spambase")),
    )
    plans = [("segment", 5, "normal"), ("pendigits", 1, "fast")]
    plans += [(name, 10, "fast") for name in ("cancer", "credit", "vehicle")]
    show(
        "The reduced classifier on clean test rows: accuracy % / rows kept",
        [
            "set",
            "folds, effort",
            "clean",
            "clean, barred",
            "flipped",
            "flipped, barred",
            "points lost",
            "points lost, barred",
        ],
        reduced([("segment", 1, "fast")] if quick else plans),
    )
    if not quick:
        header = ["rows", "CPU s", "µs a row"]
        show("Ranking generated rows of 10 columns", header, times((10**4, 10**5, 10**6)))
