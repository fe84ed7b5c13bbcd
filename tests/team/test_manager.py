from ateam.team.manager import SolutionManager
from tests.team.searches import made_up, search_of


def manager_of(*names):
    manager = SolutionManager()
    for name in names:
        manager.open(search_of(name))
    return manager


def test_the_oldest_search_is_served_first_and_no_job_twice():
    manager = manager_of("old", "new")
    assert manager.n_waiting == 6
    jobs = [job[:2] for job in iter(manager.next_job, None)]
    assert jobs == [(name, number) for name in ("old", "new") for number in range(3)]


def test_searches_side_by_side_end_as_each_does_alone():
    def outcome(*names):
        manager = manager_of(*names)
        while jobs := list(iter(manager.next_job, None)):
            assert all(manager.deliver(made_up(job)) for job in reversed(jobs))
        return manager.courses["ours"].outcome()

    assert outcome("other", "ours", "third") == outcome("ours")
    assert outcome("ours").finished


def test_a_closed_search_gives_no_jobs_and_takes_no_results():
    manager = manager_of("only")
    job = manager.next_job()
    manager.close("only")
    assert manager.next_job() is None
    assert not manager.deliver(made_up(job))
