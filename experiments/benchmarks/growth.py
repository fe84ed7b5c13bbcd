"""How time and memory grow with the table, and what a second worker buys.

Generated tables have three classes, each a mixture of four Gaussian clouds in five columns; all
other columns are noise. `ReducedClassifier(max_rows=50)` is scored on 2,000 fresh rows. Peak
memory is that of a new process which makes the table and fits it. Times are wall-clock. One worker
and two take turns, and each one's best round counts.
"""

import multiprocessing
import resource
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from imblearn.under_sampling import CondensedNearestNeighbour

from ateam import ReducedClassifier
from experiments.benchmarks.common import judge, load, path_of, show, timed, verdict
from experiments.benchmarks.fits import plain_1nn, warm_up

HEADER = ("rows", "columns", "seconds", "accuracy %", "kept columns", "peak MB", "at most 12 x")


def run(quick: bool) -> None:
    steps = (1, 10) if quick else (1, 10, 100)
    tall = list(_growth([(10_000 * step, 20) for step in steps]))
    show("More rows", HEADER, tall)
    print()
    judge(f"under 2 GB at {tall[-1][0]:,} x 20", tall[-1][5] < 2000)
    show("More columns", HEADER, _growth([(2000, 100 * step) for step in steps]))
    warm_up()
    _workers(1 if quick else 7)
    if not quick:
        _race()


def clouds(n_rows: int, n_columns: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    centres = 2 * np.random.default_rng(0).normal(size=(12, 5))
    rng = np.random.default_rng(seed)
    cloud, X = rng.integers(12, size=n_rows), rng.normal(size=(n_rows, n_columns))
    X[:, np.linspace(1, n_columns - 2, 5, dtype=int)] += centres[cloud]
    return X, cloud % 3


def _growth(shapes: list[tuple[int, int]]) -> Iterator[tuple[Any, ...]]:
    before = None
    for shape in shapes:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            seconds, *rest = process.submit(_fit, *shape).result()
        yield *shape, seconds, *rest, verdict(seconds <= 12 * before) if before else ""
        before = seconds


def _fit(n_rows: int, n_columns: int) -> tuple[float, float, int, int]:
    warm_up()
    fit = timed(ReducedClassifier(max_rows=50).fit, *clouds(n_rows, n_columns, 1))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    accuracy = 100 * fit.value.score(*clouds(2000, n_columns, 2))
    return fit.seconds, accuracy, len(fit.value.columns_), peak


def _workers(repeats: int) -> None:
    fits = [ReducedClassifier(n_jobs=n).fit for n in (1, 2)]
    rounds = [[timed(fit, *load("adult")).seconds for fit in fits] for _ in range(repeats)]
    one, two = np.min(rounds, axis=0).tolist()
    header = ("one worker, s", "two, s", "times", "at least 1.7")
    show("Defaults on adult", header, [(one, two, one / two, verdict(one / two >= 1.7))])


def _race() -> None:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "ateam", "reduce", path_of("adult"), "--out", folder]
        ours = timed(subprocess.run, command, check=True, capture_output=True).seconds
    X, y = (part[:5000] for part in load("adult"))
    sampler = CondensedNearestNeighbour(random_state=0)
    theirs = timed(sampler.fit_resample, plain_1nn()[0].fit_transform(X), y).seconds
    header = ("`ateam reduce`, 30,162 rows, with estimate, s", "its CNN, 5,000 rows, s", "sooner")
    show("Adult, beside imbalanced-learn", header, [(ours, theirs, verdict(ours < theirs))])
