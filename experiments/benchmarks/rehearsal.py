"""The real dispatcher on a simulated clock, with more agents than this machine has cores."""

import heapq
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from ateam.memory.selection import Selection, Solution
from ateam.team.dispatcher import Batch, Dispatcher
from ateam.team.jobs import JobResult
from ateam.team.search import Search

ONE_WAY_SECONDS = 0.001
"""Assumed for each message between an agent and the manager."""


class Cost(NamedTuple):
    """The manager's CPU seconds."""

    message: float
    job: float


class Rehearsal:
    """Each job takes one of `job_seconds`. The manager serves one message at a time."""

    def __init__(self, job_seconds: Sequence[float], cost: Cost, n_agents: int) -> None:
        self._job_seconds, self._cost = job_seconds, cost
        self._rng, self._dispatcher = np.random.default_rng(0), Dispatcher()
        self._events: list[tuple[float, int, Callable[[], None]]] = []
        self._order = count()
        self._now = self._manager_free = self._worked = 0.0
        self._agents_free = [0.0] * n_agents

    def busy_share(self, searches: Sequence[Search]) -> float:
        """Of all agents' time, from the first job to the last result."""
        for search in searches:
            self._dispatcher.open(search, None, [])
        for agent in 2 * [*range(len(self._agents_free))]:
            self._request(agent, None, [])
        while self._events:
            self._now, _, action = heapq.heappop(self._events)
            action()
        return self._worked / (self._now * len(self._agents_free))

    def _at(self, time: float, action: Callable[..., None], *arguments: object) -> None:
        heapq.heappush(self._events, (time, next(self._order), partial(action, *arguments)))

    def _queue(self, agent: int, turn: int, results: list[JobResult]) -> None:
        service = self._cost.message + self._cost.job * len(results)
        self._manager_free = max(self._now, self._manager_free) + service
        self._at(self._manager_free, self._request, agent, turn, results)

    def _request(self, agent: int, turn: int | None, results: list[JobResult]) -> None:
        self._dispatcher.request(agent, turn, results, partial(self._work, agent))

    def _work(self, agent: int, batch: Batch) -> None:
        seconds = self._rng.choice(self._job_seconds, len(batch.jobs)).sum()
        self._worked += seconds
        done = max(self._now + ONE_WAY_SECONDS, self._agents_free[agent]) + seconds
        self._agents_free[agent] = done
        results = [
            JobResult(*job[:2], Solution(Selection([job.number], [0]), self._rng.random()), 1)
            for job in batch.jobs
        ]
        self._at(done + ONE_WAY_SECONDS, self._queue, agent, batch.turn, results)
