import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ateam.distances import FAR
from ateam.evaluators.nearest.evaluator import NearestEvaluator
from ateam.evaluators.objective import HARD, ONE, Objective
from ateam.evaluators.walk import Walk
from ateam.memory.selection import Selection
from tests.samples import encoded


def plain_cost(objective, selection):
    """The cost from scratch, in plain numpy."""
    table, rows, columns = objective.table, selection.rows, selection.columns
    cells, mismatch = table.grid.cells[columns].T.astype(int), table.grid.mismatch[columns]
    gaps = cells[:, None] - cells[rows]
    distances = np.where(mismatch > 0, mismatch * (gaps != 0), gaps**2).sum(axis=2)
    distances[rows, np.arange(len(rows))] = FAR
    same = table.labels[:, None] == table.labels[rows]
    own = np.where(same, distances, FAR).min(axis=1)
    other = np.where(same, FAR, distances).min(axis=1)
    lean = objective.sharpness / 16 * np.sqrt(len(selection.columns)) * (own - other)
    wrong = objective.tie_odds * np.square(np.square(np.maximum(own + other + 1 + lean, 0)))
    right = np.square(np.square(np.maximum(own + other + 1 - lean, 0)))
    loss = (objective.fixed_point_weights * (wrong / (wrong + right))).astype(int).sum() / ONE
    return loss + objective.price(len(rows), len(columns))


@st.composite
def walks(draw):
    """A walk on a small table with ties, categories and any mix of limits."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n_rows, n_columns = draw(st.sampled_from([9, 40, 700])), draw(st.integers(1, 11))
    values = rng.integers(draw(st.sampled_from([2, 5, 1000])), size=(n_rows, n_columns))
    labels = rng.permutation(n_rows) % draw(st.integers(2, 4))
    table = encoded(values, labels, categorical=draw(st.sets(st.integers(0, 3))))
    one_per_cluster = draw(st.booleans()) and draw(st.booleans())
    objective = Objective(
        table,
        weights=rng.uniform(0.5, 3, n_rows),
        max_rows=draw(st.integers(8, 30)),
        max_columns=draw(st.integers(1, n_columns)),
        min_per_class=draw(st.integers(1, 2)),
        row_price=draw(st.sampled_from([0, 0.003])),
        column_price=draw(st.sampled_from([0, 0.02])),
        sharpness=draw(st.sampled_from([3, 8, HARD])),
        tie_odds=draw(st.sampled_from([1, 2.5])),
        required_columns=np.arange(draw(st.integers(0, 1))),
        barred=None if one_per_cluster else np.arange(n_rows) == 0,
        clustering=np.unique(labels * 2 + rng.integers(2, size=n_rows), return_inverse=True)[1],
        one_per_cluster=one_per_cluster,
    )
    start = objective.repair(rng.permutation(n_rows)[:6], rng.permutation(n_columns), rng)
    return Walk(NearestEvaluator(), objective, start, rng, budget=10**15)


def random_move(walk):
    rng, table = walk.rng, walk.objective.table
    return walk.try_move(
        add_rows=rng.integers(len(table), size=rng.integers(3)),
        drop_rows=rng.choice(walk.rows, rng.integers(3)),
        add_columns=rng.integers(table.n_columns, size=int(rng.random() < 0.2)),
        drop_columns=rng.choice(walk.columns, int(rng.random() < 0.2)),
    )


@given(walks(), st.lists(st.sampled_from(["try", "price", "sweep"]), min_size=5, max_size=30))
def test_incremental_cost_equals_plain_numpy_after_any_moves(walk, steps):
    for step in steps:
        kind, before = walk.rng.choice(["rows", "rows", "columns"]), walk.cost
        candidates = walk.propose(kind, 8, within_clusters=walk.rng.random() < 0.3)
        if step == "sweep":
            walk.sweep(candidates, temperature=0.02)
        else:
            moves = [random_move(walk)] if step == "try" else list(walk.price(candidates))
            assert [move.delta for move in moves] == sorted(move.delta for move in moves)
            if moves and (move := moves[walk.rng.integers(len(moves))]).delta < np.inf:
                walk.take(move)
                assert walk.cost == before + move.delta
        assert walk.objective.allows(walk.selection)
        assert walk.cost == plain_cost(walk.objective, walk.selection)
        assert walk.cost >= walk.best.cost == plain_cost(walk.objective, walk.best.selection)


@given(walks())
def test_a_priced_row_gets_its_cheapest_add_or_swap(walk):
    for move in list(walk.price(walk.propose("rows", 5))):
        if joiner := move.change.add_rows:
            options = [walk.try_move(joiner, drop) for drop in [(), *zip(walk.rows)]]
            assert move.delta == min(option.delta for option in options)


def test_hard_loss_counts_errors_and_no_row_votes_for_itself():
    table = encoded([[0], [1], [2], [8], [9], [3]], [0, 0, 0, 1, 1, 1])
    objective = Objective(table, np.ones(6), max_rows=6, max_columns=1, sharpness=HARD)
    # Wrong: row 5, which lies among class 0, and the two kept rows, alone in their classes.
    loss = NearestEvaluator().loss(objective, Selection([1, 4], [0]))
    assert loss == pytest.approx(3 / 6)


def test_a_search_of_huge_jobs_takes_no_longer_as_they_grow():
    table = encoded(np.random.default_rng(0).random((100_000, 2)), np.arange(100_000) % 2)
    huge, huger = (Objective(table, np.ones(len(table)), kept, 2) for kept in (30_000, 60_000))
    work, share = NearestEvaluator().job_work, NearestEvaluator().job_share
    assert work(huger) > 2 * work(huge)
    assert work(huger) * share(huger) == pytest.approx(work(huge) * share(huge))
