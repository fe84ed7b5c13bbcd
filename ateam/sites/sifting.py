"""Dropping the pooled rows that do harm, by losses that the sites add up.

A site chooses its rows without knowing the others', and under a nearest-neighbour rule they get
in each other's way. The sum of the sites' losses is the loss on the whole table, so this search
needs no further row to travel.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.evaluators.moves import Change
from ateam.evaluators.nearest.evaluator import NearestEvaluator
from ateam.evaluators.objective import Objective
from ateam.logs import log
from ateam.memory.selection import Selection
from ateam.reduction.model import Model
from ateam.sites.federation import Federation
from ateam.sites.part import Brief, Part
from ateam.sites.settings import OURS
from ateam.tables.strata import ranks_within

ROUNDS = 12
STEPS = (1, 0.4, 0.1)
"""Drops affect each other, so each round tries these shares of those that help on their own."""


def sifts(sites: Federation) -> bool:
    """Another evaluator would refit for each drop, and a clustering settles which rows stay."""
    settings = sites.settings
    is_ours = settings.method == OURS and settings.clustering is None
    is_pooled = settings.sift and settings.combination == "pool"
    return is_ours and is_pooled and isinstance(sites.crew.evaluator, NearestEvaluator)


def sift(sites: Federation, pool: Model) -> Model:
    """Backward elimination, for as long as it lowers the loss."""
    labels, least = pool.kept.labels, sites.settings.min_per_class
    kept, loss, tried = np.arange(len(labels)), np.inf, [np.arange(len(labels))]
    for _ in range(ROUNDS):
        replies = sites.ask(price_drops, pool, tried)
        totals = [np.sum(prices, axis=0, dtype=float) for prices in zip(*replies, strict=True)]
        best = int(np.argmin([prices[0] for prices in totals]))
        if totals[best][0] >= loss:
            break
        kept, loss, changes = tried[best], totals[best][0], totals[best][1:]
        log("pool sifted", rows=len(kept), loss=round(loss, 5))
        best_first = np.argsort(-changes, kind="stable")
        spare = ranks_within(labels[kept[best_first]]) >= least
        harmful = kept[best_first[spare & (changes[best_first] < 0)]][::-1]
        if not len(harmful) or sites.seconds_left() == 0:
            break
        counts = sorted({int(np.ceil(share * len(harmful))) for share in STEPS})
        tried = [np.setdiff1d(kept, harmful[:count]) for count in counts]
    return replace(pool, kept=pool.kept.take(kept))


def price_drops(source: Any, brief: Brief, pool: Model, tried: Sequence[Ints]) -> list[Floats]:
    """For each part of the pool: the site's share of its loss, then what each drop would add."""
    assert brief.whole
    part, counts = Part(source, brief), brief.whole.class_counts
    training, n_pooled = part.training(), len(pool.kept)
    limit = max(n_pooled * len(part.train) // int(counts.sum()), training.limits.min_rows)
    size = brief.crew.budgets.final.rows
    own, rows, _ = training.problem(training.all_rows, pool.encoding.scaling, limit, size)
    here, scored = training.table.classes, pool.encode(training.table.take(rows))
    # The weights make up for the classes' rows at other sites, which now count for themselves.
    weights = own.weights * (np.bincount(training.table.labels) / counts[here])[scored.labels]
    weights *= counts[here].sum() / counts.sum()
    pooled = pool.encoding.encode(pool.kept)
    both = replace(
        pooled,
        scaled=np.c_[pooled.scaled, scored.scaled],
        labels=np.r_[pooled.labels, here[scored.labels]].astype(np.int32),
    )
    columns = np.arange(both.n_columns)
    objective = Objective(
        both, np.r_[np.zeros(n_pooled), weights], n_pooled, len(columns), sharpness=own.sharpness
    )
    prices = []
    for kept in tried:
        pricer = NearestEvaluator().pricer(
            objective, Selection(kept, columns), np.random.default_rng(0)
        )
        changes = [
            pricer.loss_after(Change(drop_rows=(row,))) - pricer.loss for row in kept.tolist()
        ]
        prices.append((weights.sum() * np.array([pricer.loss, *changes])).astype(np.float32))
    return prices
