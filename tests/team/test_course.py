"""Numbered jobs out, results in: one search's course."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ateam.memory.selection import Selection, Solution
from ateam.team.course import MIGRATION_EVERY, Course
from ateam.team.jobs import roster
from tests.team.searches import made_up, problem_of, search_of


def played(course, choose=lambda n_out: 0, most=inf):
    """Answer the jobs, each time the one that `choose` names. Returns the results as they came."""
    held, results = [], []
    while not course.finished and len(results) < most:
        held += [course.waiting.popleft() for _ in range(len(course.waiting))]
        results.append(made_up(held.pop(choose(len(held)))))
        assert course.deliver(results[-1])
    return results


def outcome_of(search, choose=lambda n_out: 0):
    played(course := Course(search), choose)
    return course.outcome()


@given(st.integers(0, 1000), st.integers(1, 5), st.integers(1, 3))
def test_the_order_in_which_results_come_changes_nothing(seed, window, islands):
    search = search_of(jobs=50, window=window, islands=islands)
    assert outcome_of(search, np.random.default_rng(seed).integers) == outcome_of(search)


def test_a_search_runs_its_jobs_and_ends_with_the_best_first():
    outcome = outcome_of(search_of(jobs=30))
    costs = [step.cost for step in outcome.steps]
    assert (len(costs), outcome.progress, outcome.finished) == (30, 1, True)
    assert [solution.cost for solution in outcome.solutions] == sorted(costs)[:3]
    assert [step.best_cost for step in outcome.steps] == list(np.minimum.accumulate(costs))


def test_another_seed_takes_another_course():
    assert outcome_of(search_of(seed=1)) != outcome_of(search_of(seed=2))


@pytest.mark.parametrize(("window", "islands"), [(3, 1), (4, 1), (4, 5)])
def test_a_window_of_jobs_is_out_for_each_island(window, islands):
    course = Course(search_of(jobs=200, window=window, islands=islands))
    played(course, most=40)
    assert len(course.out) == window * islands


def test_a_result_that_comes_twice_or_was_never_asked_for_is_ignored():
    course = Course(search_of())
    first, second, _ = map(made_up, course.waiting)
    assert [course.deliver(each) for each in (second, second, first, first)] == [True, False] * 2
    assert not course.deliver(first._replace(number=99))
    assert len(course.outcome().steps) == 2


def test_a_slow_job_holds_numbered_results_back_but_not_those_applied_on_arrival():
    def steps_without_the_first_job(order):
        course = Course(search_of(jobs=20, order=order))
        course.waiting.popleft()
        while course.waiting:
            course.deliver(made_up(course.waiting.popleft()))
        return len(course.outcome().steps)

    assert steps_without_the_first_job("numbered") == 0
    assert steps_without_the_first_job("arrival") == 19


@given(st.integers(0, 1000), st.integers(0, 40), st.sampled_from(["numbered", "arrival"]))
def test_past_results_restore_a_search_with_the_jobs_that_were_out(seed, cut, order):
    course = Course(search := search_of(jobs=40, islands=2, order=order))
    again = Course(search, played(course, np.random.default_rng(seed).integers, cut))
    assert (again.outcome(), again.out) == (course.outcome(), course.out)
    assert [job.number for job in again.waiting] == sorted(course.out.keys() - course._arrived)


def test_an_islands_best_reaches_the_next_island_only_by_migration():
    course, champion = Course(search_of(jobs=200, islands=3)), Selection([999], [0])
    first_seen = {}
    while course.waiting:
        job = course.waiting.popleft()
        if champion in (job.start, job.mate):
            first_seen.setdefault(job.number % 3, job.number // 3)
        result = made_up(job)
        course.deliver(
            result._replace(solution=Solution(champion, -1)) if not job.number else result
        )
    assert first_seen[0] < MIGRATION_EVERY <= min(first_seen[1], first_seen[2])


def test_inherited_selections_come_first_and_constructors_fill_the_population():
    heirloom = Selection([1, 2, 3], [0])
    jobs = Course(replace(search_of(), inherited=(heirloom,))).waiting
    assert [job.start for job in jobs] == [heirloom, None, None]


def test_an_agent_gets_no_job_where_it_can_change_nothing():
    search = search_of(problem=problem_of(search="rows"), agents=["tabu-columns", "local-rows"])
    assert roster(search)[0].name == "tabu-columns"
    assert {step.agent for step in outcome_of(search).steps[3:]} == {"local-rows"}


def test_when_time_is_up_one_result_is_still_awaited():
    course = Course(replace(search_of(), seconds=-1))
    course.deliver(made_up(course.waiting.popleft()))
    assert course.finished
    assert len(course.outcome().solutions) == 1
