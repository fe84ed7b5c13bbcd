"""Rows that look mislabelled or anomalous, each judged by rows other than itself."""

from collections.abc import Iterator
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.random import Generator

from ateam.arrays import Bools, Floats, Ints
from ateam.clustering import class_quotas, class_rows
from ateam.distances import nearest_rows
from ateam.errors import InputError
from ateam.settings import Reading, Settings
from ateam.tables.encoded import EncodedTable
from ateam.tables.encoding import Encoding
from ateam.tables.table import Table

if TYPE_CHECKING:
    import pandas as pd

FOLDS = 5
NEIGHBOURS = 10
TREES = 50
MOST_JUDGES = 20_000
"""At most about so many rows judge the others, so that time grows linearly with the rows."""
MOST_COMPARED_CELLS = 10**11
MOST_FOREST_CELLS = 10**7
RARE = 2 * NEIGHBOURS
"""A class of up to so many rows is never thinned or barred."""
FAINT = 0.05
"""A share of the votes that tells no more than none."""
FAR_OUT = 5
"""A value scores a half at so many times its column's usual range outside that range."""
WORTH_A_REASON = 0.25
BARRING_DOUBT = 0.7


def find_outliers(X: Any, y: Any = None, *, groups: Any = None, **settings: Any) -> "pd.DataFrame":
    """`rank_suspects` for a file or a named source, or for a table `X` with labels `y`.

    The settings are `seed`, `target`, `ignore`, `keep` and `categorical`. `groups` is a column's
    name, or a group for each row.
    """
    from ateam.tables.sources import Source, open_source, source_of

    if isinstance(groups, str | int):
        settings["groups"], groups = groups, None
    seed = Settings.of(seed=settings.pop("seed", 0)).seed
    reading = Reading.of(**settings)
    if isinstance(X, Source):
        source = X
    elif not isinstance(X, str | PathLike):
        source = source_of(X, y, reading, groups)
    elif y is None and groups is None:
        source = open_source(X, reading)
    else:
        raise InputError(
            "A file's labels and groups are its columns: name them with target= and groups=."
        )
    return rank_suspects(source.understood.table, seed)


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


def looks_mislabelled(table: EncodedTable, seed: int = 0) -> Bools:
    """Rows whose nearest rows support their label far less than is usual in their class.

    Never a row of a rare class, nor more than half of any class.
    """
    rng = np.random.default_rng(seed)
    judges = _judges(table, np.arange(len(table)), rng)
    places = np.full(len(table), -1)
    places[judges] = np.arange(len(judges))
    found, _ = nearest_rows(table.take(judges), table, NEIGHBOURS, skip=places)
    agrees = (table.labels[judges][found] == table.labels[:, None]) & (found >= 0)
    doubt = _doubt(table, (agrees * _rank_weights(NEIGHBOURS)).sum(axis=1))
    suspect = np.zeros(len(table), bool)
    for rows in class_rows(table):
        if len(rows) > RARE:
            suspect[rows] = doubt[rows] > max(BARRING_DOUBT, float(np.median(doubt[rows])))
    return suspect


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
            judges = _judges(self.encoded, others, rng)
            self._judge_labels(judges, rows, int(rng.integers(2**31)))
            self._judge_values(judges, rows)
        usual = max(np.quantile(self.distance, 0.95), FAINT * self.encoded.levels)
        self.remoteness = self.distance / usual

    def scores(self) -> Floats:
        """3 x rows: for the label, the distance and the most extreme value."""
        label = _doubt(self.encoded, self.own_share) * (1 + self.rival_share) / 2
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
            for neighbour, weight in zip(found.T, _rank_weights(len(found.T)), strict=True):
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
            f"looks like {self.table.classes[self.rival[row]]} to {self.rival_neighbours[row]} of "
            f"its nearest rows and {self.rival_trees[row]:.0%} of a forest's votes"
        )

    def explain_distance(self, row: int) -> str:
        return f"lies {self.remoteness[row]:.1f} times the usual reach from its nearest rows"

    def explain_value(self, row: int) -> str:
        column = self.table.columns[self.extreme_column[row]]
        value = self.table.values[row, self.extreme_column[row]]
        shown = f" ({value:g})" if column.kind == "number" else ""
        return f"its {column.name}{shown} lies far outside that column's usual range"


def _rank_weights(count: int) -> Floats:
    """Votes that fall evenly from the nearest row to the furthest, and sum to 1."""
    return np.arange(count, 0, -1) / (count * (count + 1) / 2)


def _doubt(table: EncodedTable, own_share: Floats) -> Floats:
    """How far each row's support falls short of its class's mean, from 0 to 1.

    So the rows of a class that is rare, or hard to recognise, are not all suspects.
    """
    usual = np.bincount(table.labels, own_share)[table.labels] / table.class_counts[table.labels]
    doubt: Floats = np.maximum(1 - (own_share + FAINT) / (usual + FAINT), 0)
    return doubt


def _folds(table: Table, rng: Generator) -> Iterator[tuple[Ints, Ints]]:
    """The rows outside and inside each fold. Folds keep groups whole, or else are stratified."""
    if table.groups is not None and np.ptp(table.groups):
        distinct, groups = np.unique(table.groups, return_inverse=True)
        folds = rng.permutation(len(distinct))[groups] % FOLDS
    else:
        folds = np.argsort(np.lexsort((rng.random(len(table)), table.labels))) % FOLDS
    for fold in np.unique(folds):
        yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


def _judges(table: EncodedTable, rows: Ints, rng: Generator) -> Ints:
    """These rows shuffled or, if they are many, a sample that spares rare classes."""
    affordable = MOST_COMPARED_CELLS // (len(table) * table.n_columns)
    quotas = class_quotas(table.take(rows), min(max(affordable, MOST_JUDGES // 10), MOST_JUDGES))
    sample = [rng.permutation(members)[: max(count, RARE)] for members, count in quotas]
    return rng.permutation(rows[np.concatenate(sample)])
