from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ateam import Selection, Solution
from ateam.memory.policies import PICK_POLICIES, REPLACE_POLICIES, ReplaceSimilar
from ateam.memory.population import Population

offers = st.lists(st.integers(0, 12), min_size=1, max_size=40)


def solution(number):
    """Different numbers are different selections, but may cost the same."""
    return Solution(Selection([number], [number % 3]), number * 5 % 7)


@given(offers, st.integers(1, 5), st.sampled_from(list(REPLACE_POLICIES.values())))
def test_it_is_bounded_sorted_free_of_repeats_and_never_loses_its_best(numbers, capacity, policy):
    population = Population(capacity, replace_policy=policy())
    for at, number in enumerate(numbers):
        before = list(population.solutions)
        assert population.offer(solution(number)) == (population.solutions != before)
        costs = [held.cost for held in population.solutions]
        assert costs == sorted(costs)
        assert costs[0] == min(solution(each).cost for each in numbers[: at + 1])
        distinct = {held.selection for held in population.solutions}
        assert len(costs) == len(distinct) == min(capacity, len(set(numbers[: at + 1])))


@given(offers)
def test_replacing_the_worst_keeps_the_cheapest(numbers):
    population = Population(3)
    for number in numbers:
        population.offer(solution(number))
    cheapest = sorted(solution(number).cost for number in set(numbers))[:3]
    assert [held.cost for held in population.solutions] == cheapest


def test_replacing_the_similar_spares_better_and_unlike_solutions():
    held = [
        Solution(Selection(rows, [0]), cost)
        for cost, rows in enumerate([[1, 2, 3], [1, 2, 9], [7, 8, 9]])
    ]
    assert ReplaceSimilar().replace(held, Solution(Selection([1, 2, 3, 4], [0]), 0.5)) == 1
    assert ReplaceSimilar().replace(held, Solution(Selection([1], [0]), 2)) is None


def test_pick_policies_differ_in_how_much_they_favour_the_best():
    rng, held = np.random.default_rng(0), [solution(number) for number in range(4)]
    picks = {
        name: Counter(policy().pick(held, rng) for _ in range(400))
        for name, policy in PICK_POLICIES.items()
    }
    assert set(picks["random"]) == set(picks["tournament"]) == {0, 1, 2, 3}
    assert picks["random"][0] + 40 < picks["tournament"][0] < picks["best"][0] == 400


def test_a_mate_is_another_solution_if_there_is_one():
    population, rng, first = Population(2), np.random.default_rng(0), solution(0)
    population.offer(first)
    assert population.pick_other(first, rng) == first
    population.offer(solution(1))
    assert {population.pick_other(first, rng) for _ in range(20)} == {solution(1)}
