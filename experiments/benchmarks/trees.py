"""Reducing a table to a tenth of its rows for a decision tree.

Accuracy is that of `ReducedClassifier("tree", max_rows=0.1)` on held-out folds: ten folds and
three seeds for the small sets, and the first five folds for the others. Random rows fill the
limit, in the classes' shares and with all columns. Times are CPU seconds for one fit.

A subset counts when a tree is trained on it and scored; answers from a cache do not count on
either side. The rate is over the whole of `fit`. sklearn-genetic-opt's GAFeatureSelectionCV gets
scikit-learn's tree with the same settings, on arrays encoded beforehand. It runs with its default
of three folds for a subset, and with a single split that does the same work as this search:
it trains on a tenth of the rows and scores all of them.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from sklearn_genetic import GAFeatureSelectionCV

from ateam import ReducedClassifier
from ateam.baselines import RandomRows
from ateam.classifiers import classifier_from
from ateam.classifiers.trees import Tree
from ateam.tables.encoded import EncodedTable
from ateam.tables.encoding import Encoding
from ateam.tables.frames import table_from, values_for
from experiments.benchmarks.common import Fold, folds, show, timed, verdict

SHARE = 0.1
RANDOM_DRAWS = 5
FIVE_SMALL = ("heart", "credit", "cancer", "sonar", "vehicle")
FIVE_SMALL_TARGET = 80.5
TARGETS = {"waveform": 77, "spambase": 90, "adult": 85}
OTHERS = ("ionosphere", "segment", "phoneme", "satimage")


class Compared(NamedTuple):
    """Accuracies in per cent, and the searched selection's size and CPU time."""

    searched: float
    random: float
    full: float
    rows: float
    columns: float
    seconds: float


HEADER = ["searched %", "random rows %", "full table %", "rows", "columns", "CPU s"]


def encoded(classifier: Any, fold: Fold) -> tuple[EncodedTable, EncodedTable, np.ndarray]:
    """The training rows and the test rows under the classifier's usual scaling, and the classes."""
    understood = table_from(fold.train, fold.train_labels)
    table = understood.table
    encoding = Encoding.fit(table, classifier_from(classifier).scalings[0])
    values = values_for(fold.test, table.columns, understood.names, understood.named)
    return encoding.encode(table), encoding.encode_values(values), table.classes


def compare(classifier: Any, fold: Fold, seed: int) -> Compared:
    train, test, classes = encoded(classifier, fold)
    rng = np.random.default_rng(seed)

    def accuracy(table: EncodedTable) -> float:
        answers = classifier_from(classifier).fit(table, seed).predict(test)
        return 100 * np.mean(classes[answers] == fold.test_labels)

    full = accuracy(train)  # first, so that no import or compiling is timed
    draws = [RandomRows(size=SHARE).select_rows(train, rng) for _ in range(RANDOM_DRAWS)]
    random = np.mean([accuracy(train.take(rows)) for rows in draws])
    model = ReducedClassifier(classifier, max_rows=SHARE, random_state=seed)
    seconds = timed(model.fit, fold.train, fold.train_labels).cpu_seconds
    searched = 100 * model.score(fold.test, fold.test_labels)
    return Compared(searched, random, full, len(model.rows_), len(model.columns_), seconds)


def mean(results: Iterable[Compared]) -> Compared:
    return Compared(*np.mean(list(results), axis=0).tolist())


def cross_validate(classifier: Any, name: str, most: int | None, seeds: int = 1) -> Compared:
    """Every fold of every repeat has a seed of its own."""
    repeated = [*folds(name, most)] * seeds
    return mean(compare(classifier, fold, seed) for seed, fold in enumerate(repeated))


def our_rate(fold: Fold) -> float:
    fits, train = [], Tree.train
    with patch.object(Tree, "train", lambda *given: fits.append(1) or train(*given)):
        model = ReducedClassifier("tree", max_rows=SHARE)
        seconds = timed(model.fit, fold.train, fold.train_labels).cpu_seconds
    return len(fits) / seconds


def their_rate(table: EncodedTable, cv: Any, generations: int) -> float:
    search = GAFeatureSelectionCV(
        Tree().build(), cv=cv, population_size=16, generations=generations, verbose=False
    )
    seconds = timed(search.fit, table.features, table.labels).cpu_seconds
    return len(search.fitness_cache) / seconds


def rates(name: str, generations: int) -> tuple[Any, ...]:
    fold = next(folds(name))
    table = encoded("tree", fold)[0]
    tenth = RandomRows(size=SHARE).select_rows(table, np.random.default_rng(0))
    usual = their_rate(table, 3, generations)
    alike = their_rate(table, [(tenth, np.arange(len(table)))], 4 * generations)
    ours = our_rate(fold)
    return name, ours, usual, ours / usual, alike, ours / alike, verdict(ours >= 10 * usual)


def run(quick: bool) -> None:
    small = {
        name: cross_validate("tree", name, *(2, 1) if quick else (10, 3)) for name in FIVE_SMALL
    }
    overall = mean(small.values())
    rows = [(name, *result, "") for name, result in small.items()]
    met = verdict(overall.searched >= FIVE_SMALL_TARGET)
    rows.append(("mean of these five", *overall, f"{FIVE_SMALL_TARGET}: {met}"))
    for name, target in TARGETS.items():
        result = cross_validate("tree", name, 1 if quick else None)
        rows.append((name, *result, f"{target}: {verdict(result.searched >= target)}"))
    rows += [(name, *cross_validate("tree", name, None), "") for name in OTHERS if not quick]
    show("Accuracy at a tenth of the rows", ["set", *HEADER, "target"], rows)
    show(
        "Subsets a second: at least 10 times sklearn-genetic-opt's",
        ["set", "ateam", "theirs", "times", "theirs, one split", "times", "target"],
        (rates(name, 2 if quick else 4) for name in ("credit", "waveform")[: 1 if quick else 2]),
    )
