"""The training rows, and the objectives that are made of them."""

from functools import cached_property
from math import isqrt, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ateam.arrays import Bools, Floats, Ints
from ateam.clustering import clustering_from, one_from_each
from ateam.distances import nearest_rows
from ateam.errors import InputError
from ateam.evaluators.objective import HARD, Objective
from ateam.memory.selection import Selection
from ateam.metrics import check_metric
from ateam.reduction.limits import limits_of
from ateam.reduction.repeats import FEWEST_ROWS, merged
from ateam.reduction.smoothing import smoothed
from ateam.reduction.splits import sample, shuffled
from ateam.settings import Scaling, Settings
from ateam.tables.encoded import EncodedTable
from ateam.tables.encoding import Encoding
from ateam.tables.strata import ranks_within
from ateam.tables.summary import Summary, summarise
from ateam.tables.table import Table

ROWS_FOR_EACH_KEPT = 40
"""With fewer scoring rows than this for each kept one, a search learns its sample by heart."""
MOST_SCORING_ROWS = 200_000
MOST_FIXED_ROWS = 3000
"""When only columns are searched, every pair of rows is measured."""
RARE_SHARE = 0.0125


class Problem(NamedTuple):
    """An objective over some of the training rows."""

    objective: Objective
    rows: Ints
    """The objective's rows, as ascending positions among the training rows."""
    scaling: Scaling

    def outward(self, selection: Selection) -> Selection:
        """A selection of the objective's rows, as one of the training rows."""
        return Selection(self.rows[selection.rows], selection.columns)

    def inward(self, selection: Selection, rng: np.random.Generator) -> Selection:
        """A selection of the training rows, as one that the objective allows."""
        rows = np.flatnonzero(np.isin(self.rows, selection.rows))
        return self.objective.repair(rng.permutation(rows), selection.columns, rng)


class Training:
    """A table in a seeded order that owes nothing to the file's, with its encodings.

    `summary` and `class_shares` describe a larger table of which this is one part.
    """

    def __init__(
        self,
        table: Table,
        settings: Settings,
        summary: tuple[Summary, int] | None = None,
        class_shares: Floats | None = None,
    ) -> None:
        self.settings = settings
        self._metric = check_metric(settings.metric)
        self.limits = limits_of(table, settings)
        self.table = table.take(shuffled(table, (settings.seed,)))
        self.all_rows: Ints = np.arange(len(table))
        self._counts = np.bincount(table.labels, minlength=len(table.classes))
        self._summary = summary or (summarise(table), len(table))
        self._shares = self._counts / len(table) if class_shares is None else class_shares
        self._encodings: dict[Scaling, Encoding] = {}

    @property
    def pilot_limit(self) -> int:
        """The row limit for short searches while no size is chosen yet."""
        limits = self.limits
        return limits.max_rows or max(2 * limits.min_rows, isqrt(len(self.table)) // 2)

    def encoding(self, scaling: Scaling) -> Encoding:
        if scaling not in self._encodings:
            self._encodings[scaling] = Encoding.from_summary(*self._summary, scaling)
        return self._encodings[scaling]

    def encoded(self, rows: ArrayLike, scaling: Scaling) -> EncodedTable:
        return self.encoding(scaling).encode(self.table.take(np.asarray(rows)))

    def problem(
        self, rows: Ints, scaling: Scaling, limit: int, size: int, like: Problem | None = None
    ) -> Problem:
        """To choose at most `limit` of `rows`, scored on a sample of at least `size` of them.

        An earlier problem that is `like` this one lends its encoded rows, if they are the same.
        """
        settings = self.settings
        size = max(round(size * self._finesse), ROWS_FOR_EACH_KEPT * limit)
        size = min(size, max(MOST_SCORING_ROWS, 2 * limit))
        if settings.clustering is not None:
            size = len(rows)
        elif settings.search == "columns":
            size = MOST_FIXED_ROWS
        scored = sample(self.table.labels, rows, max(size, 4 * self.limits.min_rows))
        is_same = like and like.scaling == scaling and np.array_equal(like.rows, scored.rows)
        table = like.objective.table if like and is_same else self.encoded(scored.rows, scaling)
        objective = Objective(
            table,
            weights=scored.weights * self._class_weights[table.labels],
            max_rows=min(limit, len(table)),
            max_columns=self.limits.max_columns,
            min_per_class=settings.min_per_class,
            sharpness=HARD,
            metric=self._metric,
            required_columns=self.limits.required_columns,
            barred=self._suspects(table) if settings.bar_suspects else None,
        )
        if settings.loss == "smooth":
            objective = smoothed(objective, self._finesse)
        return self._merged(Problem(self._with_row_rules(objective), scored.rows, scaling))

    @cached_property
    def rare_recalls(self) -> dict[int, float]:
        """The rare classes that the full table's 1-NN recognises, each with its recall."""
        counts, labels = self._counts, self.table.labels
        largest = min(RARE_SHARE, 0.5 / len(counts)) * len(labels)
        rare = np.flatnonzero((counts > 1) & (counts <= largest))
        if not len(rare):
            return {}
        known = self.encoded(sample(labels, self.all_rows, 50_000).rows, "min-max")
        asked = np.flatnonzero(np.isin(known.labels, rare))[:5000]
        right = np.bincount(known.labels[asked], ~_missed(known, asked), len(counts))
        recalls = right / np.maximum(np.bincount(known.labels[asked], minlength=len(counts)), 1)
        return {int(label): float(recalls[label]) for label in rare if recalls[label] >= 0.25}

    @cached_property
    def _finesse(self) -> float:
        """From 1 for a table on which 1-NN errs on a tenth of the rows or more, up to 2.5.

        Few errors are easily drowned by a smooth loss, by a row's price or by a small sample.
        """
        size = min(8000, max(2_000_000 // len(self.table.columns), 200))
        known = self.encoded(self.all_rows[:size], "min-max")
        asked = np.arange(min(len(known), 1000))
        error = (np.count_nonzero(_missed(known, asked)) + 1) / len(asked)
        return min(max(sqrt(sqrt(0.1 / error)), 1.0), 2.5)

    @cached_property
    def _class_weights(self) -> Floats:
        """The weight of one row of each class."""
        shares = self._shares.copy()
        if self._metric == "balanced_accuracy":
            shares = np.ones(len(shares))
        elif self._metric == "f1_macro":
            shares = np.sqrt(shares)  # F1 asks for precision too, so only half-way to balance
        elif self.settings.loss == "smooth":
            for label, recall in self.rare_recalls.items():
                shares[label] = max(shares[label], 0.03 * recall)
        return np.asarray(shares / np.maximum(self._counts, 1))

    def _merged(self, problem: Problem) -> Problem:
        """Without most of its repeated rows, unless the classifier or a rule counts copies."""
        (objective, rows, scaling), settings = problem, self.settings
        has_rules = settings.bar_suspects or settings.clustering or settings.min_per_class > 1
        is_plain = settings.classifier == "1nn" and settings.search != "columns" and not has_rules
        if not is_plain or len(rows) < FEWEST_ROWS:
            return problem
        fewer = merged(objective, self.table.take(rows).row_keys())
        return Problem(fewer[0], rows[fewer[1]], scaling) if fewer else problem

    def _suspects(self, table: EncodedTable) -> Bools:
        from ateam.outliers import looks_mislabelled

        suspect = looks_mislabelled(table, self.settings.seed)
        # Those that min_per_class needs stay free.
        order = np.argsort(suspect, kind="stable")
        suspect[order[ranks_within(table.labels[order]) < self.settings.min_per_class]] = False
        return suspect

    def _with_row_rules(self, objective: Objective) -> Objective:
        settings, rng = self.settings, np.random.default_rng(self.settings.seed)
        rows: Ints = np.arange(len(objective.table))
        if settings.clustering is not None:
            clusters = clustering_from(settings.clustering).label(objective.table, rng)
            objective, rows = objective.but(clustering=clusters), one_from_each(clusters, rng)
            if settings.one_per_cluster or settings.search == "columns":
                self._check_clusters(objective, rows)
            if settings.one_per_cluster:
                objective = objective.but(one_per_cluster=True, max_rows=len(rows), barred=None)
        if settings.search == "columns":
            return objective.but(fixed_rows=np.sort(rows), max_rows=len(rows), barred=None)
        return objective

    def _check_clusters(self, objective: Objective, one_of_each: Ints) -> None:
        n_clusters, table = len(one_of_each), objective.table
        if n_clusters > (self.limits.max_rows or n_clusters):
            raise InputError(f"One row from each of {n_clusters} clusters is more than max_rows.")
        counts = np.bincount(table.labels[one_of_each], minlength=table.n_classes)
        if (counts < objective.class_minimums).any():
            raise InputError("One row from each cluster is fewer than min_per_class asks for.")


def _missed(table: EncodedTable, rows: Ints) -> Bools:
    """Whether each of these rows has its nearest neighbour in another class."""
    nearest = nearest_rows(table, table.take(rows), skip=rows)[0][:, 0]
    return np.asarray(table.labels[nearest] != table.labels[rows])
