"""Five sites, of whose rows at most 2% travel: accuracy on a test fold that no site holds.

Each training fold is dealt out to five sites, with even class mixes or with skewed ones (80% of
each class goes to its home sites, and the rest evenly). `ateam.reduce_sites` runs with
`max_rows=0.02`, the stated classifier and effort, and otherwise its defaults, so it also holds a
fifth of each site's rows out for its own estimate. The rivals use the same classifier and all the
training rows; meta-learning stacks the sites' classifiers. Figures are means over five folds.

The published figures are Czarnowski's, ten-fold, with his own classifier and splits.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

import ateam
from ateam.sites.settings import SiteSettings
from ateam.sites.simulation import deal, simulate
from ateam.tables.frames import table_from, values_for
from ateam.team.runtime import open_runtime
from experiments.benchmarks.common import Fold, folds, show, verdict

N_SITES, SHARE, SKEW, MOST_LOST = 5, 0.02, 0.8, 2.0
RIVALS = ("all-data", "meta-learning")


class Case(NamedTuple):
    classifier: str
    effort: str
    target: float
    published: tuple[float, ...]
    """All data, SC, SS, kCA, CNN, ENN and meta-learning."""


CASES = {
    "bank": Case("forest", "fast", 72.5, (73.21, 72.18, 66.18, 71.86, 57.08, 67.58, 72.57)),
    "waveform": Case("1nn", "normal", 84, (71.01, 78.03, 73.87, 76.87, 64.36, 70.55, 71.11)),
    "adult": Case("forest", "fast", 84, (82.43, 86.83, 82.21, 86.43, 70.36, 79.99, 82.39)),
    "shuttle": Case("1nn", "normal", 99.8, (99.90, 99.95, 99.68, 99.95, 97.17, 99.87, 99.68)),
}
WAYS = {
    "pooled, not sifted": {"sift": False},
    "exchange, pooled": {"columns": "exchange"},
    "own columns, vote": {"columns": "own", "combine": "vote"},
    "own columns, weighted vote": {"columns": "own", "combine": "weighted-vote"},
    "own columns, stacking": {"columns": "own", "combine": "stacking"},
}


def measure(cell: tuple[Fold, float, dict[str, Any]]) -> tuple[float, float, float]:
    """Accuracy in %, the share of the rows that travelled in %, and kB that left the sites."""
    fold, skew, settings = cell
    understood = table_from(fold.train, fold.train_labels)
    table = understood.table
    if settings.get("method") in RIVALS:
        travelled = learnt = simulate(table, N_SITES, SiteSettings(workers=1, **settings), skew)
        values = values_for(fold.test, table.columns, understood.names, understood.named)
        answers = table.classes[learnt.predict(values)]
    else:
        parts = [part.positions for part in deal(table, N_SITES, skew)]
        sites = [(fold.train.iloc[rows], fold.train_labels.iloc[rows]) for rows in parts]
        result = ateam.reduce_sites(sites, max_rows=SHARE, workers=1, **settings)
        answers, travelled = result.predict(fold.test), result.travelled
    accuracy = np.mean(answers == fold.test_labels.to_numpy())
    return 100 * accuracy, 100 * travelled.rows / len(table), travelled.bytes / 1000


def run(quick: bool) -> None:
    cases = {"waveform": CASES["waveform"]} if quick else CASES
    with open_runtime(1 if quick else None) as runtime:

        def mean(name: str, skew: float, **settings: Any) -> list[float]:
            settings |= {"classifier": cases[name].classifier, "effort": cases[name].effort}
            cells = [(fold, skew, settings) for fold in folds(name, 1 if quick else None)]
            figures = [answer for _, answer in runtime.tasks(measure, cells)]
            for failure in (each for each in figures if isinstance(each, Exception)):
                raise failure
            return np.mean(figures, axis=0).tolist()

        def targets() -> Iterator[list[Any]]:
            for name, case in cases.items():
                even, skewed = ours[name] = mean(name, 0), mean(name, SKEW)
                few = max(even[1], skewed[1]) <= 100 * SHARE
                near = skewed[0] >= max(even[0], case.target) - MOST_LOST
                stated = [name, f"{case.classifier}, {case.effort}", *even, case.target]
                yield [*stated, verdict(few and even[0] >= case.target), skewed[0], verdict(near)]

        ours: dict[str, tuple[list[float], list[float]]] = {}
        figures = ["accuracy", "rows sent %", "kB sent"]
        header = ["set", "classifier, effort", *figures, "target", "", "skewed", "within 2 points"]
        show("Columns by vote, and pooled rows", header, targets())
        show(
            "The rivals, with even class mixes",
            ["set", "way", *figures],
            ([name, way, *mean(name, 0, method=way)] for name in cases for way in RIVALS),
        )
        show(
            "Beside the published accuracy (its waveform has 2 classes and 30,000 rows)",
            ["set", "ours", "all data", "SC", "SS", "kCA", "CNN", "ENN", "meta-learning"],
            ([name, ours[name][0][0], *case.published] for name, case in cases.items()),
        )
        show(
            "Other ways to combine the sites, on waveform",
            ["way", *figures],
            ([way, *mean("waveform", 0, **given)] for way, given in WAYS.items()),
        )
