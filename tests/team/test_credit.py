from collections import Counter

from ateam.team.credit import Credit


def dealt(credit, jobs):
    return Counter(credit.next_agent() for _ in range(jobs))


def test_agents_with_no_record_take_equal_turns():
    assert dealt(Credit({0: 1, 2: 1, 5: 1}), 30) == {0: 10, 2: 10, 5: 10}


def test_jobs_follow_recent_success_and_no_agent_starves():
    credit = Credit({0: 1, 1: 1})
    for winner, loser in ((0, 1), (1, 0)):
        for _ in range(50):
            credit.reward(winner, 1)
            credit.reward(loser, 0)
        jobs = dealt(credit, 200)
        assert jobs[winner] > jobs[loser] > 0


def test_a_constructors_success_earns_it_no_jobs():
    credit = Credit({0: 1, 1: 1})
    credit.reward(7, 1)
    assert dealt(credit, 10) == {0: 5, 1: 5}


def test_jobs_follow_the_priorities():
    assert dealt(Credit({0: 1, 1: 0.25}), 50) == {0: 40, 1: 10}


def test_a_larger_gain_earns_more_jobs_at_any_scale():
    for scale in 1, 1e-6:
        credit = Credit({0: 1, 1: 1, 2: 1})
        for agent, gain in 5 * [(0, scale), (1, scale / 3), (2, float("inf") - float("inf"))]:
            credit.reward(agent, gain)
        jobs = dealt(credit, 100)
        assert jobs[0] > 1.5 * jobs[1] > 3 * jobs[2] > 0
