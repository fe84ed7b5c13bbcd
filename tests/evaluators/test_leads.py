"""The rows that are proposed on a long table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ateam.evaluators.nearest.evaluator import NearestEvaluator
from ateam.evaluators.nearest.leads import pulled_rows
from ateam.evaluators.nearest.state import NEAREST_OTHER, NEAREST_OWN, margin_loss
from ateam.evaluators.objective import Objective
from ateam.evaluators.walk import Walk
from ateam.memory.selection import Selection
from tests.samples import blobs, encoded


def walk_on(table, n_kept, **options):
    objective = Objective(table, np.ones(len(table)), n_kept, table.n_columns, **options)
    start = Selection(np.arange(n_kept), np.arange(table.n_columns))
    return Walk(NearestEvaluator(), objective, start, np.random.default_rng(0), 10**15)


def plain_pulled(state, kept, tried):
    """From slopes by finite differences, for a table of numbers."""
    points, found = state.points.astype(float), []
    own, other = state.near[NEAREST_OWN].astype(float), state.near[NEAREST_OTHER].astype(float)

    def losses(own, other):
        rows = zip(own, other, state.weights, strict=True)
        return np.array([margin_loss.py_func(*row, state.tilt, state.tie_odds) for row in rows])

    draws = losses(own + 100, other) - losses(own - 100, other)
    pushes = losses(own, other + 100) - losses(own, other - 100)
    for row in kept:
        friends, foes = state.holder[NEAREST_OWN] == row, state.holder[NEAREST_OTHER] == row
        pull = (draws * friends + pushes * foes) @ (points - points[row])
        away = np.square(points - points[row] - pull / (draws @ friends)).sum(axis=1)
        found.append(np.where(friends & ~tried & ~state.row_kept, away, np.inf).argmin())
    return found


@given(st.integers(0, 10**6), st.sampled_from([1, 2.5]))
def test_each_kept_row_leads_to_the_untried_row_nearest_to_where_it_is_pulled(seed, odds):
    walk = walk_on(encoded(*blobs(300, spread=1.5, seed=seed)), 6, sharpness=3, tie_odds=odds)
    state, tried = walk._pricer._state, np.random.default_rng(seed).random(300) < 0.2
    assert pulled_rows(state, tried, 1).tolist() == plain_pulled(state, walk.rows, tried)


def test_proposed_rows_gain_more_than_random_ones():
    walk = walk_on(encoded(*blobs(3000, noise_columns=6, classes=5)), 10)
    walk.sweep(walk.propose("rows", 100, among=np.arange(3000)))

    def gain(candidates):
        return -np.mean([min(move.delta, 0) for move in walk.price(candidates)])

    random = walk.propose("rows", 3000, among=np.arange(3000))
    assert gain(walk.propose("rows", 200)) > 1.5 * gain(random) > 0


@pytest.mark.parametrize("categorical", [(), (0,)])
def test_a_table_of_two_points_still_fills_a_batch(categorical):
    labels = np.arange(1200) % 2
    walk = walk_on(encoded(labels[:, None], labels, categorical), 2)
    assert len(walk.propose("rows", 40).items) == 40


def test_barred_rows_are_not_proposed():
    barred = np.arange(3000) >= 1500
    walk = walk_on(encoded(*blobs(3000)), 6, barred=barred)
    assert not barred[walk.propose("rows", 400).items].any()
