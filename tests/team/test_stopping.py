import pytest

from ateam.team.stopping import Jobs, Stagnation, Tally
from tests.team.searches import search_of, solved


def test_a_count_of_jobs_reports_how_far_it_has_come():
    assert [Jobs(count=8).progress(Tally(jobs, 0, [])) for jobs in (0, 2, 8)] == [0, 0.25, 1]


@pytest.mark.parametrize(
    ("costs", "stops"),
    [
        ([], False),
        ([1, 1, 1], False),
        ([1, 1, 1, 1], True),
        ([1, 1, 1, 0.95], True),
        ([1, 1, 1, 0.8], False),
        ([9, 1, 1, 1, 1], True),
        ([0, 0, 0, 0], True),
    ],
)
def test_stagnation_stops_after_a_run_of_jobs_that_gained_little(costs, stops):
    assert Stagnation(jobs=3, gain=0.1).progress(Tally(len(costs), 0, costs)) == stops


def test_the_first_rule_that_is_met_ends_a_search():
    rules = [{"use": "jobs", "count": 500}, {"use": "stagnation", "jobs": 5, "gain": 0.99}]
    (outcome,) = solved([search_of(stop=rules, window=1)])
    assert 5 < len(outcome.steps) < 10
