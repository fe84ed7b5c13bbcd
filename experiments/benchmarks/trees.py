"""Reducing a table to a tenth of its rows for a decision tree.

Accuracy is that of `ReducedClassifier("tree", max_rows=0.1)` on held-out folds: ten folds and
three seeds for the small sets, and the first five folds for the others. Random rows fill the
limit, in the classes' shares and with all columns. Times are CPU seconds for one fit. The last
figure shows how well a selection carries over to scikit-learn's tree, which breaks ties at random.

A subset counts when a tree is trained on it and scored; answers from a cache do not count on
either side. The rate is over the whole of `fit`. sklearn-genetic-opt's GAFeatureSelectionCV gets
scikit-learn's tree with the same settings, on arrays encoded beforehand. It runs with its default
of three folds for a subset, and with a single split that does the same work as this search:
it trains on a tenth of the rows and scores all of them.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from sklearn.datasets import load_iris
from sklearn_genetic import GAFeatureSelectionCV

from ateam import ReducedClassifier
from ateam.baselines import RandomRows
from ateam.classifiers import classifier_from
from ateam.classifiers.trees import Tree
from ateam.tables.encoded import EncodedTable
from ateam.tables.encoding import Encoding
from ateam.tables.frames import table_from, values_for
from experiments.benchmarks.common import Fold, Timed, folds, show, timed, verdict

SHARE = 0.1
RANDOM_DRAWS = 5
FIVE_SMALL = ("heart", "credit", "cancer", "sonar", "vehicle")
FIVE_SMALL_TARGET = 80.5
TARGETS = {"waveform": 77, "spambase": 90, "adult": 85}
OTHERS = ("ionosphere", "segment", "phoneme")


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
    """The training and test rows under the classifier's usual scaling, and the test classes."""
    understood = table_from(fold.train, fold.train_labels)
    table = understood.table
    encoding = Encoding.fit(table, classifier_from(classifier).scalings[0])
    values = values_for(fold.test, table.columns, understood.names, understood.named)
    truth = np.searchsorted(table.classes, fold.test_labels)
    return encoding.encode(table), encoding.encode_values(values), truth


@cache
def trials(classifier: str, name: str, most: int | None, seeds: int) -> list[tuple[Fold, Timed]]:
    """Each fold with its fitted model. Every fold of every repeat has a seed of its own."""
    repeated = [*folds(name, most)] * seeds
    warm_up = ReducedClassifier(classifier, 0.2, effort="fast")
    warm_up.fit(*load_iris(return_X_y=True))  # so that no import or compiling is timed
    return [
        (fold, timed(ReducedClassifier(classifier, SHARE, random_state=seed).fit, *fold[:2]))
        for seed, fold in enumerate(repeated)
    ]


def compare(classifier: str, fold: Fold, fit: Timed) -> Compared:
    model, (train, test, truth) = fit.value, encoded(classifier, fold)
    rng = np.random.default_rng(model.random_state)

    def accuracy(table: EncodedTable) -> float:
        return 100 * np.mean(classifier_from(classifier).fit(table).predict(test) == truth)

    draws = [RandomRows(size=SHARE).select_rows(train, rng) for _ in range(RANDOM_DRAWS)]
    random = np.mean([accuracy(train.take(rows)) for rows in draws])
    searched = 100 * model.score(fold.test, fold.test_labels)
    size = len(model.rows_), len(model.columns_)
    return Compared(searched, random, accuracy(train), *size, fit.cpu_seconds)


def mean(results: Iterable[Compared]) -> Compared:
    return Compared(*np.mean(list(results), axis=0).tolist())


def cross_validate(classifier: str, name: str, most: int | None, seeds: int = 1) -> Compared:
    return mean(compare(classifier, *trial) for trial in trials(classifier, name, most, seeds))


def handed_on(name: str, most: int | None, seeds: int) -> float:
    """The accuracy of scikit-learn's tree on the same selections."""
    scores = []
    for fold, fit in trials("tree", name, most, seeds):
        (train, test, truth), model = encoded("tree", fold), fit.value
        positions = [column.position for column in table_from(*fold[:2]).table.columns]
        columns = np.searchsorted(positions, model.columns_)
        kept = train.take(model.rows_).take_columns(columns)
        theirs = classifier_from(Tree().build()).fit(kept)
        scores.append(100 * np.mean(theirs.predict(test.take_columns(columns)) == truth))
    return float(np.mean(scores))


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
    def figures(name: str, most: int | None, seeds: int = 1) -> list[float]:
        return [*cross_validate("tree", name, most, seeds), handed_on(name, most, seeds)]

    def judged(name: str, figures: list[float], target: float | None) -> list[Any]:
        return [name, *figures, f"{target}: {verdict(figures[0] >= target)}" if target else ""]

    def rows() -> Iterator[list[Any]]:
        small = []
        for name in FIVE_SMALL:
            small.append(figures(name, 1) if quick else figures(name, None, seeds=3))
            yield judged(name, small[-1], None)
        yield judged("mean of these five", np.mean(small, axis=0).tolist(), FIVE_SMALL_TARGET)
        for name in [*TARGETS] if quick else [*TARGETS, *OTHERS]:
            yield judged(name, figures(name, 1 if quick else None), TARGETS.get(name))

    header = ["set", *HEADER, "scikit-learn's tree on the searched rows %", "target"]
    show("Accuracy at a tenth of the rows", header, rows())
    show(
        "Subsets a second: at least 10 times sklearn-genetic-opt's",
        ["set", "ateam", "theirs", "times", "theirs, one split", "times", "target"],
        (rates(name, 2 if quick else 4) for name in ("credit", "waveform")[: 1 if quick else 2]),
    )
