"""Every row's score and its reason, from neighbours, a forest and the columns' ranges."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from ateam.arrays import Floats, Ints
from ateam.distances import nearest_rows
from ateam.outliers.doubt import (
    FAINT,
    MOST_JUDGES,
    NEIGHBOURS,
    doubt_of,
    judges_among,
    rank_weights,
)
from ateam.tables.encoding import Encoding
from ateam.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

FOLDS = 5
TREES = 50
MOST_FOREST_CELLS = 10**7
FAR_OUT = 5
"""A value scores a half at so many times its column's usual range outside that range."""
WORTH_A_REASON = 0.25


def rank_suspects(table: Table, seed: int = 0) -> "pd.DataFrame":
    """Every row, most suspect first: `row`, `label`, `score` (0 to 1), `reason`, `likely_label`.

    `row` is the position in the source. The score is the highest of three: doubt of the label by
    the nearest rows and a forest, distance from all other rows, and the most extreme value.
    """
    import pandas as pd

    table = table.take(table.canonical_order())
    verdicts = _Verdicts(table, np.random.default_rng(seed))
    scores = verdicts.scores()
    kinds, score = scores.argmax(axis=0), scores.max(axis=0)
    reasons = np.full(len(table), "nothing unusual", object)
    explainers = verdicts.explain_label, verdicts.explain_distance, verdicts.explain_value
    for row in np.flatnonzero(score >= WORTH_A_REASON).tolist():
        reasons[row] = explainers[kinds[row]](row)
    outvoted = (scores[0] >= WORTH_A_REASON) & (verdicts.rival_share > verdicts.own_share)
    suspects = pd.DataFrame(
        {
            "row": table.positions,
            "label": table.classes[table.labels],
            "score": score,
            "reason": reasons,
            "likely_label": table.classes[np.where(outvoted, verdicts.rival, table.labels)],
        }
    )
    return suspects.take(np.argsort(-score, kind="stable")).reset_index(drop=True)


class _Verdicts:
    """What the rows of the other folds say of each row."""

    def __init__(self, table: Table, rng: Generator) -> None:
        self.table = table
        # Quantiles, because one wild value would flatten its column under any other scaling.
        self.encoded = Encoding.fit(table, "quantile").encode(table)
        self.own_share, self.rival_share, self.distance, self.excess = np.zeros((4, len(table)))
        self.rival, self.rival_neighbours, self.extreme_column = np.zeros((3, len(table)), int)
        self.rival_trees = np.zeros(len(table))
        for others, rows in _folds(table, rng):
            judges = judges_among(self.encoded, others, rng)
            self._judge_labels(judges, rows, int(rng.integers(2**31)))
            self._judge_values(judges, rows)
        usual = max(np.quantile(self.distance, 0.95), FAINT * self.encoded.levels)
        self.remoteness = self.distance / usual

    def scores(self) -> Floats:
        """3 x rows: for the label, the distance and the most extreme value."""
        label = doubt_of(self.encoded, self.own_share) * (1 + self.rival_share) / 2
        distance = 1 - 1 / np.maximum(self.remoteness, 1)
        return np.array([label, distance, 1 - FAR_OUT / (FAR_OUT + self.excess)])

    def _judge_labels(self, judges: Ints, rows: Ints, seed: int) -> None:
        from sklearn.ensemble import RandomForestClassifier

        known, n_classes = self.encoded.take(judges), self.encoded.n_classes
        leaves = max(MOST_FOREST_CELLS // (TREES * n_classes), n_classes)
        forest = RandomForestClassifier(
            TREES,
            min_samples_leaf=min(3, 1 + len(judges) // 50),
            max_leaf_nodes=leaves,
            max_samples=min(len(judges), MOST_JUDGES // 2),
            random_state=seed,
        ).fit(known.features, known.labels)
        width = max(n_classes, len(known.feature_columns))
        for part in np.array_split(rows, 1 + len(rows) * width // 2**22):
            judged, each = self.encoded.take(part), np.arange(len(part))
            found, distances = nearest_rows(known, judged, min(NEIGHBOURS, len(judges)))
            trees = np.zeros((len(part), n_classes))
            trees[:, forest.classes_] = forest.predict_proba(judged.features)
            shares = trees / 2
            for neighbour, weight in zip(found.T, rank_weights(len(found.T)), strict=True):
                shares[each, known.labels[neighbour]] += weight / 2
            self.own_share[part] = shares[each, judged.labels]
            shares[each, judged.labels] = -1
            self.rival[part] = rival = shares.argmax(axis=1)
            self.rival_share[part], self.rival_trees[part] = shares[each, rival], trees[each, rival]
            self.rival_neighbours[part] = (known.labels[found] == rival[:, None]).sum(axis=1)
            self.distance[part] = np.sqrt(distances[:, :3]).mean(axis=1)

    def _judge_values(self, judges: Ints, rows: Ints) -> None:
        for index, column in enumerate(self.table.columns):
            known = self.table.values[judges, index]
            known = np.sort(known[np.isfinite(known)])
            if column.kind == "category" or len(known) < NEIGHBOURS:
                continue
            tail = 1 + len(known) // 100
            low, high = known[[tail, -1 - tail]]
            if low == high:  # nearly constant: only the few other values give it a range
                low, high = known[[0, -1]]
            values = self.table.values[rows, index]
            outside = np.maximum(low - values, values - high)
            excess = outside / (high - low) if low < high else np.where(np.isinf(values), np.inf, 0)
            worse = excess > self.excess[rows]
            self.excess[rows[worse]], self.extreme_column[rows[worse]] = excess[worse], index

    def explain_label(self, row: int) -> str:
        return (
            f"looks like {self.table.classes[self.rival[row]]} ({self.rival_neighbours[row]} of "
            f"its nearest rows, {self.rival_trees[row]:.0%} of a forest's votes)"
        )

    def explain_distance(self, row: int) -> str:
        return f"lies {self.remoteness[row]:.1f} times the usual reach from its nearest rows"

    def explain_value(self, row: int) -> str:
        column = self.table.columns[self.extreme_column[row]]
        value = self.table.values[row, self.extreme_column[row]]
        shown = f" ({value:g})" if column.kind == "number" else ""
        return f"its {column.name}{shown} lies far outside that column's usual range"


def _folds(table: Table, rng: Generator) -> Iterator[tuple[Ints, Ints]]:
    """The rows outside and inside each fold. Folds keep groups whole, or else are stratified."""
    if table.groups is not None and np.ptp(table.groups):
        distinct, groups = np.unique(table.groups, return_inverse=True)
        folds = rng.permutation(len(distinct))[groups] % FOLDS
    else:
        folds = np.argsort(np.lexsort((rng.random(len(table)), table.labels))) % FOLDS
    for fold in np.unique(folds):
        yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
