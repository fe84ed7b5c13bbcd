from math import inf

import numpy as np
import pytest

from ateam import Objective, Selection, Walk
from ateam.evaluators.moves import Candidates
from ateam.evaluators.walk import BudgetSpent
from ateam.reduction.crew import EVALUATORS
from tests.samples import blobs, encoded

# Row n is of class n % 3, and only columns 0 and 1 tell the classes apart.
OBJECTIVE = Objective(encoded(*blobs(60)), np.ones(60), 6, 3, row_price=0.001, column_price=0.01)
START = Selection([0, 1, 2, 3], [2, 3])


@pytest.fixture(
    params=[("nearest", {}), ("refit", {"classifier": "1nn"})], ids=lambda pair: pair[0]
)
def new_walk(request):
    name, fields = request.param

    def build(objective=OBJECTIVE, start=START, budget=10**12):
        return Walk(EVALUATORS[name](**fields), objective, start, np.random.default_rng(0), budget)

    return build


def test_trying_changes_nothing_and_taking_changes_the_cost_by_delta(new_walk):
    walk = new_walk()
    cost, move = walk.cost, walk.try_move([4], [3], [0], [2])
    assert (walk.selection, walk.cost) == (START, cost)
    walk.take(move)
    assert walk.selection == Selection([0, 1, 2, 4], [0, 3])
    assert walk.cost == pytest.approx(cost + move.delta)


@pytest.mark.parametrize(
    "change",
    [
        {"drop_rows": [1]},
        {"add_rows": [4, 5, 6]},
        {"add_rows": [0]},
        {"add_rows": [4, 4]},
        {"drop_rows": [9]},
        {"add_rows": [6], "drop_rows": [6]},
        {"drop_columns": [2, 3]},
        {"add_columns": [0, 1]},
    ],
)
def test_a_move_that_breaks_a_limit_is_infinite_and_cannot_be_taken(new_walk, change):
    walk = new_walk()
    move = walk.try_move(**change)
    assert move.delta == inf
    with pytest.raises(ValueError, match="breaks a limit"):
        walk.take(move)


def test_rows_out_of_range_and_selections_past_a_limit_are_refused(new_walk):
    walk = new_walk()
    for row in (60, -1):
        with pytest.raises(IndexError):
            walk.try_move(add_rows=[row])
        with pytest.raises(IndexError):
            walk.sweep(Candidates("rows", np.array([row])))
    with pytest.raises(ValueError, match="repair"):
        walk.jump(Selection([0], [0]))


def test_a_move_priced_for_an_earlier_state_or_another_walk_is_refused(new_walk):
    walk = new_walk()
    stale = [walk.try_move([4]), new_walk().try_move([4]), *walk.price(walk.propose("rows", 3))]
    walk.take(walk.try_move([5]))
    for move in stale:
        with pytest.raises(ValueError, match="another state"):
            walk.take(move)


def test_it_remembers_the_best_that_it_passed(new_walk):
    walk, good = new_walk(), Selection(START.rows, [0, 1])
    walk.jump(good)
    cost = walk.cost
    walk.take(walk.try_move(add_columns=[2, 3], drop_columns=[0, 1]))
    assert walk.best == (good, cost) and walk.cost > cost


def test_a_cold_sweep_never_climbs_and_a_hot_one_does(new_walk):
    walk, costs = new_walk(), []
    for temperature in [0] * 6 + [10] * 6:
        costs.append(walk.cost)
        walk.sweep(walk.propose(["rows", "columns"][len(costs) % 2], 5), temperature)
    assert np.diff(costs[:7]).max() <= 0 < np.diff(costs[6:]).max()
    assert walk.best.cost <= min(costs) < costs[0]


@pytest.mark.parametrize(
    "call",
    [
        lambda walk: walk.try_move(add_rows=[0]),
        lambda walk: walk.propose("rows", 0),
        lambda walk: walk.price(Candidates("rows", np.empty(0, int))),
        lambda walk: walk.sweep(Candidates("columns", np.empty(0, int))),
        lambda walk: walk.jump(START),
        lambda walk: walk.row_losses(),
        lambda walk: walk.detour(OBJECTIVE),
    ],
)
def test_even_a_call_that_does_nothing_spends_the_budget(new_walk, call):
    walk = new_walk(budget=2_000_000)
    with pytest.raises(BudgetSpent):
        for _ in range(100_000):
            call(walk)
    assert walk.progress == 1


def test_a_detour_spends_the_budget_but_its_finds_do_not_count(new_walk):
    walk = new_walk()
    best, work = walk.best, walk.work
    inner = walk.detour(OBJECTIVE.but(max_rows=30))
    inner.jump(Selection(range(30), [0, 1]))
    inner.try_move()
    assert inner.best.cost < best.cost
    assert (walk.best, walk.selection) == (best, START) and walk.work > work


def test_proposals_respect_among_tabu_and_clusters(new_walk):
    objective = OBJECTIVE.but(clustering=np.arange(60) % 6)
    walk = new_walk(objective, Selection(range(6), [0, 1]))
    candidates = walk.propose("rows", 30, among=np.arange(20), tabu=[0, 7], within_clusters=True)
    assert set(candidates.items) == set(range(20)) - {0, 7}
    moves = list(walk.price(candidates))
    swaps = [move.rows for move in moves if len(move.rows) == 2]
    assert swaps and all(joiner % 6 == leaver for joiner, leaver in swaps)
    assert not any({0, 7} & set(move.rows) for move in moves)


def test_what_is_not_searched_is_not_proposed(new_walk):
    walk = new_walk(OBJECTIVE.but(fixed_rows=START.rows))
    assert not len(walk.propose("rows").items) and len(walk.propose("columns").items)
