"""The manager's dealings with agents that pull jobs and may die, played without Ray."""

from collections import deque
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ateam.team.course import Course
from ateam.team.dispatcher import BATCH_WORK, Dispatcher
from ateam.team.parcels import value_or_error
from ateam.team.processes import ATTEMPTS
from tests.team.searches import made_up, search_of


class Puller:
    """Talks to the dispatcher as an agent actor does."""

    def __init__(self, dispatcher, number):
        self.dispatcher, self.number, self.inbox = dispatcher, number, deque()
        for _ in range(2):
            dispatcher.request(number, None, [], self.inbox.append)

    def work(self):
        batch = self.inbox.popleft()
        answers = [made_up(job) for job in batch.jobs]
        self.dispatcher.request(self.number, batch.turn, answers, self.inbox.append)
        return batch


def team_of(searches, n_agents):
    dispatcher = Dispatcher()
    agents = [Puller(dispatcher, number) for number in range(n_agents)]
    for search in searches:
        dispatcher.open(search, f"parcel of {search.name}", [])
    dispatcher.deal()
    return dispatcher, agents


def alone(search):
    course = Course(search)
    while course.waiting:
        course.deliver(made_up(course.waiting.popleft()))
    return course.outcome()


@given(st.integers(0, 1000), st.integers(1, 6))
def test_agents_that_die_at_any_moment_change_no_answer(seed, n_agents):
    searches = [search_of("one"), search_of("two", islands=2)]
    (dispatcher, agents), rng = team_of(searches, n_agents), np.random.default_rng(seed)
    deaths = set(rng.integers(10, size=ATTEMPTS - 1))
    for step in range(100):
        if step in deaths:
            dispatcher.lose(agents.pop(rng.integers(n_agents)).number)
            agents.append(Puller(dispatcher, 100 + step))
        if busy := [agent for agent in agents if agent.inbox]:
            rng.choice(busy).work()
    news = dispatcher.news()
    assert news.outcomes == {search.name: alone(search) for search in searches}
    assert len(news.results) == 48


def test_no_agent_gets_a_job_ahead_while_another_is_idle():
    _, agents = team_of([search_of()], 3)
    assert [[len(batch.jobs) for batch in agent.inbox] for agent in agents] == [[1]] * 3


def test_plentiful_jobs_are_sent_ahead_and_only_short_ones_travel_together():
    def batches(job_work):
        _, agents = team_of([replace(search_of(jobs=999, islands=20), job_work=job_work)], 2)
        return [[len(batch.jobs) for batch in agent.inbox] for agent in agents]

    assert batches(BATCH_WORK) == [[1, 1], [1, 1]]
    assert batches(BATCH_WORK // 4) == [[4, 4], [4, 4]]


def test_a_search_is_sent_to_an_agent_once_and_forgotten_when_it_has_ended():
    dispatcher, (agent,) = team_of([search_of("first")], 1)
    sent = []
    while agent.inbox:
        sent += agent.work().searches.values()
    assert sent == ["parcel of first"]
    dispatcher.news()
    dispatcher.open(search_of("second"), "parcel", [])
    dispatcher.deal()
    assert agent.work().closed == ["first"]


def test_a_job_that_kills_every_agent_fails_its_own_search_alone():
    dispatcher, (agent,) = team_of([search_of("deadly"), search_of("sound")], 1)
    for _ in range(100):
        if agent.inbox and ("deadly", 5) in [job[:2] for job in agent.inbox[0].jobs]:
            dispatcher.lose(agent.number)
            agent = Puller(dispatcher, agent.number + 1)
        elif agent.inbox:
            agent.work()
    news = dispatcher.news()
    ((name, reply),) = news.failures
    assert name == "deadly"
    assert f"died {ATTEMPTS} times" in str(value_or_error(reply))
    assert news.outcomes["sound"] == alone(search_of("sound"))
