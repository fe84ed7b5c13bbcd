"""What the published method scores when its search is allowed to see the test fold.

Model F of configs/models.yaml reduces each training fold for a tree, under an evaluator that exists
only in this script: it counts a selection's errors on rows that the script hands it. Those are the
training fold, the test fold, or a spare fold that is taken out of the training rows. The third run
shows what a selection that was fitted to one fold is worth on another.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ateam import Evaluator, Objective, Selection
from ateam.classifiers import classifier_from
from ateam.config import read_config
from ateam.metrics import score
from ateam.studies.data import folded
from ateam.studies.recipe import Recipe
from ateam.studies.settings import Experiment
from ateam.tables.encoding import Encoding
from ateam.tables.sources import open_source
from ateam.tables.table import Table
from experiments.benchmarks.common import path_of, show

MODELS = Path(__file__).parents[2] / "configs" / "models.yaml"
PUBLISHED = {"cancer": 98.1, "heart": 93.0, "credit": 92.6, "sonar": 88.8}
FITS_A_JOB = 100
TREE = classifier_from("tree")


class ErrorsOn(Evaluator):
    scoring_rows: Any

    def loss(self, objective: Objective, selection: Selection) -> float:
        kept = objective.table.take(selection.rows).take_columns(selection.columns)
        asked = self.scoring_rows.take_columns(selection.columns)
        return float(np.mean(TREE.train(kept, 0).predict(asked) != asked.labels))

    def loss_work(self, objective: Objective, selection: Selection) -> int:
        return 10**6

    def job_work(self, objective: Objective) -> int:
        return FITS_A_JOB * 10**6


def searched(experiment: Experiment, train: Table, seen: Table, test: Table) -> tuple[float, float]:
    """The accuracy on the rows that the search saw, and on the test fold."""
    evaluator = ErrorsOn(scoring_rows=Encoding.fit(train, "min-max").encode(seen))
    model_f = experiment.variants[-1][0].method.changed({"evaluator": evaluator})
    tried = Recipe.of(model_f, "tree", 0).apply(train, test)
    return 1 - tried.facts["search_cost"], score("accuracy", tried.fitted, tried.test)


def lines(n_folds: int) -> Iterator[tuple[Any, ...]]:
    experiment = read_config(MODELS, Experiment)
    for name, published in PUBLISHED.items():
        table = open_source(path_of(name)).understood.table
        folds, found = folded(table, experiment), []
        for fold in range(n_folds):
            rows, tested = folds.split(0, fold)
            spare = folds.split(0, (fold + 1) % experiment.folds).test
            train, test, rest = map(table.take, (rows, tested, np.setdiff1d(rows, spare)))
            found.append(
                (
                    *searched(experiment, train, train, test),
                    searched(experiment, train, test, test)[1],
                    *searched(experiment, rest, table.take(spare), test),
                )
            )
        yield name, published, *(100 * np.mean(found, axis=0)).tolist()


def run(quick: bool) -> None:
    n_folds = 1 if quick else 10
    header = (
        *("set", "published", "saw the training fold: there", "on the test fold"),
        *("saw the test fold: there", "saw a spare fold: there", "on the test fold"),
    )
    show(f"Accuracy %, mean of {n_folds} of ten folds", header, lines(n_folds))
