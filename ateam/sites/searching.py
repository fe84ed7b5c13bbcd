"""The searches that a site runs on its own rows. What these functions return leaves the site."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.baselines import KMedoids, RowMethod
from ateam.memory.frontier import choose
from ateam.memory.selection import Selection
from ateam.reduction.effort import Budget
from ateam.reduction.ladder import ENOUGH_VALIDATED, INNER_FOLDS
from ateam.reduction.marking import mark, pooled
from ateam.reduction.model import Model
from ateam.reduction.reducer import Reducer
from ateam.reduction.splits import sample, splits
from ateam.settings import Scaling
from ateam.sites.part import Brief, Part
from ateam.tables.table import Table
from ateam.team.runtime import open_runtime


class Proposal(NamedTuple):
    cost: float
    columns: Ints


def propose(
    source: Any,
    brief: Brief,
    scalings: Sequence[Scaling],
    budget: Budget,
    offered: Sequence[Ints] = (),
) -> list[Proposal]:
    """The best columns under each scaling, of a search that starts from the `offered` ones."""
    training, crew = Part(source, brief).training(), brief.crew
    limit, seconds = training.pilot_limit, brief.seconds and brief.seconds / len(scalings)
    rows = sample(training.table.labels, training.all_rows, limit).rows
    inherited = [Selection(rows, columns) for columns in offered]
    budget = budget._replace(population=max(budget.population, len(offered)))
    proposals = []
    with open_runtime(1) as runtime:
        for scaling in scalings:
            problem = training.problem(training.all_rows, scaling, limit, budget.rows)
            name = f"{brief.name}/{scaling}"
            (outcome,) = runtime.solve(
                [crew.short_search(name, problem, budget, inherited, seconds)]
            )
            best = outcome.solutions[0]
            proposals.append(Proposal(best.cost, best.selection.columns))
    return proposals


def validate(source: Any, brief: Brief, scaling: Scaling, candidates: Sequence[Ints]) -> Floats:
    """Candidates x 2: inner folds' scores of a short search's rows, and of a plain sample.

    The search keeps few rows, which cannot show what further columns are worth. The sample has as
    many as may travel in all. Rows are weighted to the overall class shares, or columns that only
    ever answer the site's commonest class would look good. Scores are 0 if no row can be spared.
    """
    assert brief.whole
    part, crew, counts = Part(source, brief), brief.crew, brief.whole.class_counts
    share = len(part.train) / counts.sum()
    budget, metric = crew.budgets.pilot, crew.settings.metric
    size = min(round(brief.quota / share), budget.rows) if brief.quota else budget.rows
    scores = np.zeros((len(candidates), 2))
    with open_runtime(1) as runtime:
        for at, columns in enumerate(candidates):
            training, marked = part.training(columns), []
            table = training.table
            folds = splits(table, INNER_FOLDS, int(ENOUGH_VALIDATED * share))
            for number, (train, test) in enumerate(folds):
                problem = training.problem(train, scaling, training.pilot_limit, budget.rows)
                seconds = brief.seconds and brief.seconds / len(candidates) / len(folds)
                search = crew.short_search(f"{brief.name}/{number}", problem, budget, (), seconds)
                found = problem.outward(runtime.solve([search])[0].solutions[0].selection)
                plain = Selection(sample(table.labels, train, size).rows, columns)
                models = (
                    Model.of(training, each, scaling, crew.classifier) for each in (found, plain)
                )
                marked.append([mark(model, table, test, metric) for model in models])
            stands_for = counts[table.classes] / np.bincount(table.labels)
            for way, own in enumerate(zip(*marked, strict=True)):
                fair = [it._replace(weights=it.weights * stands_for[it.labels]) for it in own]
                scores[at, way] = pooled(fair, metric).score
    return scores


def reduce_here(source: Any, brief: Brief, scaling: Scaling, columns: Ints | None) -> Table:
    """The rows that the team keeps, in these columns or else in those that it chooses."""
    part, crew = Part(source, brief), copy(brief.crew)
    crew.scalings = (scaling,)
    training = part.training(columns)
    if len(training.table.classes) == 1:  # no row can be misclassified, so typical ones go
        typical = KMedoids(size=training.pilot_limit)
        rows = sample(training.table.labels, training.all_rows, crew.budgets.final.rows).rows
        columns = np.arange(len(part.train.columns)) if columns is None else columns
        encoded = training.encoded(rows, scaling).take_columns(columns)
        rows = rows[typical.select_rows(encoded, np.random.default_rng(crew.settings.seed))]
        return _for_travel(training.table.take(rows).take_columns(columns), part)
    with open_runtime(1) as runtime:
        reduction = Reducer(training, crew, runtime, f"{brief.name}/", brief.seconds).run()
    model = reduction.model
    if reduction.limit is None:  # the full table did best, but it stays here
        rungs = [(point, rung) for point, rung in reduction.frontier if point.limit]
        chosen = choose([point for point, _ in rungs], crew.settings.tolerance)
        model = next(rung for point, rung in rungs if point is chosen)
    return _for_travel(model.kept, part)


def select_here(source: Any, brief: Brief, scaling: Scaling, method: RowMethod | None) -> Table:
    """The rows that a rival keeps; without one, all the training rows."""
    part = Part(source, brief)
    training = part.training()
    rows = training.all_rows
    if method:
        rng = np.random.default_rng(brief.crew.settings.seed)
        rows = method.select_rows(training.encoded(rows, scaling), rng)
    return _for_travel(training.table.take(rows), part)


def _for_travel(kept: Table, part: Part) -> Table:
    """With the agreed classes and columns again, and without the groups."""
    agreed = {column.position: column for column in part.train.columns}
    return replace(
        kept,
        labels=kept.classes[kept.labels],
        classes=part.train.classes,
        columns=tuple(agreed[column.position] for column in kept.columns),
        groups=None,
    )
