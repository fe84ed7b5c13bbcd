"""What a reduction costs: the whole procedure, scored on rows that none of it saw."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ateam.classifiers import ClassifierError, classifier_from
from ateam.memory.selection import Selection
from ateam.metrics import OWN_METRICS, score_answers
from ateam.reduction.crew import Crew
from ateam.reduction.marking import Marks, affordable_rows, mark, pooled
from ateam.reduction.model import Model
from ateam.reduction.reducer import Progress, Reducer
from ateam.reduction.splits import Split, splits
from ateam.reduction.training import Training
from ateam.tables.strata import ranks_within
from ateam.team.runtime import Runtime

OUTER_FOLDS = 5
SMALL_TABLE = 5000
"""Up to so many rows every fold is tested; above, one is held out."""
RANDOM_DRAWS = 5
RESAMPLES = 200


@dataclass(frozen=True)
class Estimate:
    """Scores on unseen rows. The margins are half-widths of 95% intervals over those rows."""

    metric: str
    reduced: float
    full: float
    """All rows and columns under the classifier's usual scaling, or the one asked for."""
    random: float
    """As many random rows as were kept, in their classes' shares, with all columns."""
    margin: float | None
    difference_margin: float | None
    """Of `reduced - full`."""
    folds: int
    tested_rows: int
    kept_rows: float
    """The mean over the folds, each of which chooses its own size."""
    kept_columns: float
    full_sampled: bool
    """Whether the classifier was too slow for all rows, so that `full` saw a sample."""
    confusion: list[list[float]]
    """For the reduced model: true class x answer."""
    full_confusion: list[list[float]]

    def is_for_another_size(self, n_rows: int) -> bool:
        """Whether the folds kept so many more or fewer rows that a reader has to be told."""
        return not 2 / 3 <= self.kept_rows / n_rows <= 3 / 2


@dataclass(frozen=True)
class _Fold:
    reduced: Marks
    full: Marks
    random: list[Marks]
    shape: tuple[int, ...]
    full_sampled: bool


def outer_splits(training: Training) -> list[Split]:
    """Empty if the table is too small to hold any row out."""
    n_rows = len(training.table)
    return splits(training.table, OUTER_FOLDS, n_rows if n_rows <= SMALL_TABLE else n_rows // 8)


def estimate(
    training: Training,
    crew: Crew,
    runtime: Runtime,
    seconds: float | None = None,
    progress: Progress | None = None,
) -> Estimate | None:
    """Repeat the procedure, encoding included, without each outer fold; None if there is none."""
    folds, metric = outer_splits(training), crew.settings.metric
    if not folds:
        return None
    settings = crew.settings.but(max_rows=training.limits.max_rows)
    each = seconds and seconds / -(-len(folds) // runtime.workers)
    reached = [0.0] * len(folds)

    def run(number: int) -> _Fold:
        def report(_: str, share: float) -> None:
            reached[number] = share
            if progress:
                progress("estimating", sum(reached) / len(folds))

        inner = Training(training.table.take(folds[number].train), settings)
        model = Reducer(inner, crew, runtime, f"estimate {number}/", each, report).run().model
        return _mark_fold(model, inner, crew, training, folds[number])

    done = runtime.side_by_side(run, range(len(folds)))
    reduced = pooled([fold.reduced for fold in done], metric)
    full = pooled([fold.full for fold in done], metric)
    draws = zip(*(fold.random for fold in done), strict=False)  # a large selection has just one
    n_classes = len(training.table.classes)
    kept_rows, kept_columns = np.mean([fold.shape for fold in done], axis=0).tolist()
    margin, difference_margin = _margins(reduced, full, metric, n_classes)
    return Estimate(
        metric=metric,
        reduced=reduced.score,
        full=full.score,
        random=float(np.mean([pooled(draw, metric).score for draw in draws])),
        margin=margin,
        difference_margin=difference_margin,
        folds=len(folds),
        tested_rows=len(reduced.labels),
        kept_rows=kept_rows,
        kept_columns=kept_columns,
        full_sampled=any(fold.full_sampled for fold in done),
        confusion=reduced.confusion(n_classes).tolist(),
        full_confusion=full.confusion(n_classes).tolist(),
    )


def search_score(model: Model, training: Training, crew: Crew) -> float:
    """The score on the rows that the search saw. It is optimistic."""
    return mark(model, training.table, training.all_rows, crew.settings.metric).score


def _mark_fold(model: Model, inner: Training, crew: Crew, outer: Training, split: Split) -> _Fold:
    table, columns = inner.table, np.arange(len(inner.table.columns))

    def marks(model: Model) -> Marks:
        return mark(model, outer.table, split.test, crew.settings.metric)

    def baseline(rows: np.ndarray) -> Marks:
        model = Model.of(inner, Selection(rows, columns), crew.scalings[0], crew.classifier)
        try:
            return marks(model)
        except ClassifierError:  # too few rows for all the columns: the commonest class answers
            return marks(
                replace(model, classifier=classifier_from("sklearn.dummy:DummyClassifier"))
            )

    affordable = affordable_rows(crew.classifier, table, inner.all_rows, len(split.test))
    rng, random = np.random.default_rng(crew.settings.seed), []
    for _ in range(RANDOM_DRAWS if len(model.kept) < 1000 else 1):
        rows = rng.permutation(len(table))
        labels = table.labels[rows]
        ranks = np.maximum(ranks_within(labels) - crew.settings.min_per_class + 1, 0)
        order = np.argsort(ranks / np.bincount(labels)[labels], kind="stable")
        random.append(baseline(rows[order[: min(len(model.kept), len(affordable))]]))
    shape, sampled = model.kept.values.shape, len(affordable) < len(table)
    return _Fold(marks(model), baseline(affordable), random, shape, sampled)


def _margins(
    reduced: Marks, full: Marks, metric: str, n_classes: int
) -> tuple[float, float] | tuple[None, None]:
    """By the bootstrap over the tested rows, which both models share."""
    if metric not in OWN_METRICS:
        return None, None
    rng, scores = np.random.default_rng(0), []
    for _ in range(RESAMPLES):
        weights = reduced.weights * rng.exponential(size=len(reduced.weights))
        scores.append(
            [
                score_answers(metric, marks.labels, marks.answers, n_classes, weights)
                for marks in (reduced, full)
            ]
        )
    ours, theirs = np.transpose(scores)
    n_rows = len(reduced.labels)
    return margin_from(ours, n_rows), margin_from(ours - theirs, n_rows)


def margin_from(resampled: ArrayLike, n_rows: float) -> float:
    """Half a 95% interval's width. Even no error at all among n rows leaves room for 3 / n."""
    return float(max(1.96 * np.asarray(resampled).std(), min(3 / n_rows, 1)))
