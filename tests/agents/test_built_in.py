"""What each built-in agent achieves. Their contract is checked in tests/testing."""

from contextlib import suppress

import numpy as np
import pytest

from ateam import Objective, Selection, Walk
from ateam.agents.catalogue import AGENTS, CONSTRUCTORS
from ateam.agents.steps import by_distance
from ateam.evaluators.nearest.evaluator import NearestEvaluator
from ateam.evaluators.refit.evaluator import RefitEvaluator
from ateam.evaluators.walk import BudgetSpent
from tests.samples import blobs, encoded

TABLE = encoded(*blobs(150, spread=1.0))  # columns 0 and 1 tell the classes apart
OBJECTIVE = Objective(TABLE, np.ones(150), 9, 5, row_price=0.001, column_price=0.01)
START, MATE = Selection(range(9), [1, 2, 3]), Selection(range(30, 39), [0, 1])
NEAREST = NearestEvaluator()


def job(agent, evaluator=NEAREST, objective=OBJECTIVE):
    walk = Walk(evaluator, objective, START, np.random.default_rng(0), 15_000_000, MATE)
    first = walk.cost
    with suppress(BudgetSpent):
        agent.improve(walk)
    return first, walk.best


@pytest.mark.parametrize("evaluator", [NEAREST, RefitEvaluator(classifier="1nn")], ids=repr)
@pytest.mark.parametrize("agent", AGENTS.values())
def test_it_improves_a_poor_selection_and_changes_only_what_it_declares(agent, evaluator):
    first, best = job(agent(), evaluator)
    assert best.cost < first
    for kind in {"rows", "columns"} - set(agent.searches):
        assert np.array_equal(getattr(best.selection, kind), getattr(START, kind))


@pytest.mark.parametrize("name", ["tabu-columns", "local-both", "annealing"])
def test_an_agent_of_columns_finds_the_missing_one(name):
    assert {0, 1} <= set(job(AGENTS[name]())[1].selection.columns)


@pytest.mark.parametrize("name", ["tabu-rows", "local-rows"])
def test_within_clusters_a_swap_keeps_each_clusters_count(name):
    """With no row to spare and no room, every move is a swap."""
    objective = OBJECTIVE.but(clustering=np.arange(150) % 9, min_per_class=3)
    rows = job(AGENTS[name](within_clusters=True), objective=objective)[1].selection.rows
    assert sorted(rows % 9) == list(range(9)) != rows.tolist()


def test_a_ranked_start_begins_with_the_columns_that_matter():
    start = CONSTRUCTORS["ranked-start"](breadth=0.5)
    assert start.build(OBJECTIVE, NEAREST, np.random.default_rng(0)).columns.tolist() == [0, 1]


def test_a_random_start_draws_from_the_classes_in_proportion():
    rows = CONSTRUCTORS["random-start"]().build(OBJECTIVE, NEAREST, np.random.default_rng(0)).rows
    assert np.bincount(TABLE.labels[rows]).min() >= 2 and len(rows) == 9


def test_rows_are_ordered_by_distance_over_the_kept_columns():
    objective = Objective(encoded([[0, 9], [5, 0], [1, 0], [9, 9]], [0, 1, 0, 1]), np.ones(4), 4, 2)
    walk = Walk(NEAREST, objective, Selection([0, 1], [0]), np.random.default_rng(0), 10**9)
    assert by_distance(walk, np.arange(4), 0)[0].tolist() == [0, 2, 1, 3]
