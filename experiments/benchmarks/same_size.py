"""Accuracy at 2% of the rows (at least two a class), beside k-medoids and random rows.

All three are trained as 1-NN on stratified ten-fold splits (the first five folds of a set of
over 2,000 rows; three seeds on the others) and scored on the test folds. k-medoids works within
each class. The two baselines keep all columns, min-max scaled.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ateam.baselines.estimators import RowSampler
from experiments.benchmarks.common import SMALL, Fold, folds, judge, load, show
from experiments.benchmarks.fits import SIXTEEN, fits, plain_1nn


def run(quick: bool) -> None:
    lines = list(_lines((*SMALL, "segment", "waveform") if quick else SIXTEEN, quick))
    show("At 2% of the rows", ("set", "rows", "random %", "k-medoids %", "ours %"), lines)
    wins = sum(ours > max(random, medoids) for _, _, random, medoids, ours in lines)
    print()
    judge(f"above both on all sets but one ({wins} of {len(lines)})", wins >= len(lines) - 1)


def _lines(names: tuple[str, ...], quick: bool) -> Iterator[tuple[Any, ...]]:
    for name in names:
        labels = load(name)[1]
        size = max(round(0.02 * 0.9 * len(labels)), 2 * labels.nunique())
        seeds = range(3 if name in SMALL and not quick else 1)
        n_folds = 3 if quick else None
        rivals = (
            np.mean(
                [_score(fold, use, size, seed) for fold in folds(name, n_folds) for seed in seeds]
            )
            for use in ("random", "k-medoids")
        )
        yield name, size, *rivals, fits(name, seeds, n_folds, max_rows=size).accuracy.mean()


def _score(fold: Fold, method: str, size: int, seed: int) -> float:
    sampler = RowSampler({"use": method, "size": size}, random_state=seed)
    rows, labels = sampler.fit_resample(fold.train, fold.train_labels)
    encoder, classifier = plain_1nn()
    classifier.fit(encoder.fit(fold.train).transform(rows), labels)
    return 100 * classifier.score(encoder.transform(fold.test), fold.test_labels)
