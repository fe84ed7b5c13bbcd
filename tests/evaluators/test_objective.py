import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ateam import Objective, Selection
from ateam.evaluators.moves import Change
from ateam.evaluators.objective import ONE
from ateam.evaluators.position import Position
from ateam.testing.cases import objectives, random_selection
from tests.samples import blobs, encoded

CASES = list(objectives().values())
TABLE = encoded(*blobs(12))  # row n is of class n % 3
BASE = Objective(TABLE, np.ones(12), max_rows=4, max_columns=2)


@pytest.mark.parametrize(
    ("changes", "rows", "columns"),
    [
        ({}, [0, 1, 2, 3, 4], [0]),
        ({}, [0, 1, 3], [0]),
        ({}, [0, 1, 2], []),
        ({}, [0, 1, 2], [0, 1, 2]),
        ({}, [0, 1, 2, 12], [0]),
        ({}, [-1, 0, 1], [0]),
        ({}, [0, 1, 2], [5]),
        ({"required_columns": np.array([3])}, [0, 1, 2], [0]),
        ({"barred": np.arange(12) == 0}, [0, 1, 2], [0]),
        ({"min_per_class": 2, "max_rows": 9}, [0, 1, 2, 3, 4], [0]),
        ({"fixed_rows": np.arange(4)}, [0, 1, 2], [0]),
        ({"clustering": np.arange(12) % 6, "one_per_cluster": True, "max_rows": 6}, [0, 1, 2], [0]),
    ],
)
def test_each_limit_refuses_and_repair_mends(changes, rows, columns):
    objective = BASE.but(**changes)
    assert not objective.allows(Selection(rows, columns))
    rows, columns = [row % 12 for row in rows], [column % 5 for column in columns]
    assert objective.allows(objective.repair(rows, columns, np.random.default_rng(0)))


@given(st.sampled_from(CASES), st.data())
def test_repair_mends_anything_and_leaves_the_allowed_alone(objective, data):
    table, rng = objective.table, np.random.default_rng(0)
    rows = data.draw(st.lists(st.integers(0, len(table) - 1), max_size=30))
    columns = data.draw(st.lists(st.integers(0, table.n_columns - 1), max_size=8))
    mended = objective.repair(rows, columns, rng)
    assert objective.allows(mended)
    assert objective.repair(mended.rows, mended.columns, rng) == mended


def test_repair_keeps_the_most_wanted():
    mended = BASE.repair([9, 6, 3, 0, 1, 2], [4, 2, 0], np.random.default_rng(0))
    assert mended == Selection([9, 6, 1, 2], [4, 2])


@given(st.sampled_from(CASES), st.integers(0, 1000))
def test_a_change_is_allowed_just_when_the_selection_that_it_leads_to_is(objective, seed):
    rng, position = np.random.default_rng(seed), Position(objective)
    position.move_to(random_selection(objective, rng))
    for _ in range(30):
        pools = ~position.row_kept, position.row_kept, ~position.column_kept, position.column_kept
        drawn = [rng.permutation(np.flatnonzero(pool))[: rng.poisson(0.5)] for pool in pools]
        change = Change(*(tuple(items.tolist()) for items in drawn))
        assert position.allows(change) == objective.allows(position.after(change))


def test_a_class_smaller_than_the_minimum_is_kept_whole():
    table = encoded(np.arange(6)[:, None], [0, 0, 0, 0, 0, 1])
    assert Objective(table, np.ones(6), 6, 1, min_per_class=3).class_minimums.tolist() == [3, 1]


def test_rows_cost_the_same_and_later_columns_less():
    objective = BASE.but(row_price=0.01, column_price=0.06)
    assert objective.price(3, 3) == pytest.approx(0.03 + 0.06 + 0.03 + 0.02)


def test_weights_are_normalised():
    weights = BASE.but(weights=np.arange(1.0, 13) * 1e9).fixed_point_weights / ONE
    assert weights == pytest.approx(np.arange(1, 13) / 78, rel=1e-5) and weights.sum() <= 1


def test_what_is_prepared_is_made_once_and_stays_with_its_objective():
    objective = BASE.but()
    made = objective.prepared("key", object)
    assert objective.prepared("key", object) is made
    for copy in objective.but(max_rows=5), pickle.loads(pickle.dumps(objective)):
        assert copy.prepared("key", lambda: "anew") == "anew"
