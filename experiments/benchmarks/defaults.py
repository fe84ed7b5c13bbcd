"""What the defaults give, with no limit set, beside scikit-learn's 1-NN on the full table.

`ReducedClassifier()` on stratified ten-fold splits: all folds and three seeds for the six small
sets, the first five folds and one seed for the others. Accuracy is on the test folds. The full
table has min-max scaled numbers, median-filled gaps and one-hot text. mnist5k, the one wide set,
is shown but is not among the sixteen that the targets are about.
"""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from experiments.benchmarks.common import SMALL, judge, load, show, verdict
from experiments.benchmarks.fits import SIXTEEN, fits, full_table, recalls

HEADER = ("set", "full %", "ours %", "gain", "rows", "columns %", "cells %", "CPU s")
STRICT = {"bank": 73.0, "waveform": 84.5, "adult": 83.5}
QUICK = (*SMALL[:3], "segment", "waveform", "shuttle")


def run(quick: bool) -> None:
    lines, rare = [], []
    for name in QUICK if quick else (*SIXTEEN, "mnist5k"):
        n_folds = (5 if name in SMALL else 1) if quick else None
        ours = fits(name, range(3 if name in SMALL and not quick else 1), n_folds)
        full = full_table(name, n_folds)
        mean, theirs = ours.mean(numeric_only=True), full.accuracy.mean()
        sizes = mean[["rows", "columns %", "cells %", "cpu"]]
        lines.append((name, theirs, mean.accuracy, mean.accuracy - theirs, *sizes))
        rare += _rare_classes(name, recalls(full), recalls(ours))
    show("Defaults", HEADER, lines)
    table = pd.DataFrame(lines, columns=HEADER).set_index("set").drop("mnist5k", errors="ignore")
    gain, cells = table.gain.mean(), table["cells %"].median()
    print()
    judge(f"on average 2 points above the full table ({gain:+.2f})", gain >= 2)
    allowed = [3 if name in SMALL else 1.5 for name in table.index]
    judge("none over 1.5 below it (small sets: 3)", all(-table.gain <= allowed))
    judge(f"in the median at most 3% of the cells ({cells:.2f})", cells <= 3)
    judge("shuttle at least 99.8", table["ours %"]["shuttle"] >= 99.8)
    header = ("set", "class", "share %", "full recall", "our recall", "within 10 points")
    show("Classes with 1% of the rows or less", header, rare)
    if not quick:
        show("With tolerance=0", ("set", "ours %", "rows", "target", ""), _strict())


def _rare_classes(name: str, full: pd.Series, ours: pd.Series) -> Iterator[tuple[Any, ...]]:
    shares = 100 * load(name)[1].value_counts(normalize=True)
    for label, share in shares[shares <= 1].items():
        yield name, label, share, full[label], ours[label], verdict(ours[label] >= full[label] - 10)


def _strict() -> Iterator[tuple[Any, ...]]:
    for name, least in STRICT.items():
        mean = fits(name, [0], None, tolerance=0).mean(numeric_only=True)
        yield name, mean.accuracy, mean.rows, least, verdict(mean.accuracy >= least)
