"""Searches for the columns with which a classifier does best."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
from numpy.random import Generator
from pydantic import Field

from ateam.arrays import Ints
from ateam.baselines.base import ColumnMethod
from ateam.classifiers import classifier_from
from ateam.distances import nearest_rows
from ateam.settings import Limit, Spec, count_of
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import dealt

Columns = frozenset[int]
FOLDS = 5
MOST_TIES = 8


class Wrapper(ColumnMethod):
    """Scores columns by accuracy: leave-one-out for 1-NN, and in five folds for the others."""

    size: Limit | None = None
    """Keep at most this many columns (or this share, up to 1.0)."""
    classifier: Spec = "1nn"
    """A preset's name, an import path or a scikit-learn classifier."""
    samples: int = Field(2000, ge=FOLDS)
    """How many rows the search sees."""

    def model_post_init(self, context: object) -> None:
        classifier_from(self.classifier)

    def most_columns(self, table: EncodedTable) -> int:
        return count_of(self.size or table.n_columns, table.n_columns)

    def scorer(self, table: EncodedTable, rng: Generator) -> Callable[[Columns], float]:
        classifier, seed = classifier_from(self.classifier), int(rng.integers(2**31))
        sample = table.take(rng.permutation(len(table))[: self.samples])
        folds = dealt(sample.labels, FOLDS)

        @cache
        def score(columns: Columns) -> float:
            part = sample.take_columns(_ascending(columns))
            if classifier.is_nearest:
                return _leave_one_out(part)
            right = 0
            for fold in np.unique(folds):
                train, test = (part.take(np.flatnonzero(m)) for m in (folds != fold, folds == fold))
                right += int(np.sum(classifier.fit(train, seed).predict(test) == test.labels))
            return right / len(part)

        return score


class ForwardSelection(Wrapper):
    """Add the column that helps most (Whitney, 1971), for as long as one helps."""

    name = "forward"

    def select_columns(self, table: EncodedTable, rng: Generator) -> Ints:
        score, kept = self.scorer(table, rng), Columns()
        while len(kept) < self.most_columns(table):
            unused = (column for column in range(table.n_columns) if column not in kept)
            best = max((kept | {column} for column in unused), key=score)
            if kept and score(best) <= score(kept):
                break
            kept = best
        return _ascending(kept)


class BestFirst(Wrapper):
    """Add or drop a column of the best set not yet expanded (Kohavi and John, 1997).

    Unlike forward selection it goes on through sets that are no better, and can turn back.
    """

    name = "best-first"

    patience: int = Field(5, ge=1)
    """Stop after this many expansions in a row that find no better set."""
    least_gain: float = Field(0.001, ge=0)
    """How much more accurate a set must be to count as better."""

    def select_columns(self, table: EncodedTable, rng: Generator) -> Ints:
        score, most = self.scorer(table, rng), self.most_columns(table)
        waiting = [Columns({column}) for column in range(table.n_columns)]
        seen, best, stale = set(waiting), Columns(), 0
        while waiting:
            chosen = max(waiting, key=score)
            waiting.remove(chosen)
            if not best or score(chosen) > score(best) + self.least_gain:
                best, stale = chosen, 0
            elif (stale := stale + 1) == self.patience:
                break
            for column in range(table.n_columns):
                if (child := chosen ^ {column}) not in seen and 0 < len(child) <= most:
                    seen.add(child)
                    waiting.append(child)
        return _ascending(best)


def _leave_one_out(table: EncodedTable) -> float:
    """Few columns leave many rows equally near, so those share the vote."""
    found, distances = nearest_rows(table, table, MOST_TIES, skip=np.arange(len(table)))
    tied = distances == distances[:, :1]
    right = tied & (table.labels[found] == table.labels[:, None])
    return float(np.mean(right.sum(axis=1) / tied.sum(axis=1)))


def _ascending(columns: Iterable[int]) -> Ints:
    return np.array(sorted(columns))
