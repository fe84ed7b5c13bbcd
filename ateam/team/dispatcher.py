"""The manager's dealings with agents in other processes, which pull jobs and may die.

An agent keeps two requests open, so that its next jobs reach it while it works. Each request
but the first two carries the results of the jobs that it has just done.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ateam.team.jobs import AgentError, Job, JobResult, roster
from ateam.team.manager import SolutionManager
from ateam.team.parcels import error_reply
from ateam.team.processes import ATTEMPTS
from ateam.team.search import Outcome, Search

BATCH_WORK = 200_000_000
"""While jobs are plenty, short ones travel together, up to about so many ticks a message."""


class Batch(NamedTuple):
    turn: int
    """How many batches the agent was sent before."""
    jobs: list[Job]
    searches: dict[str, Any]
    """The parcels of those searches that the agent has not had before."""
    closed: list[str]
    """Searches that the agent may forget."""


_NOTHING = Batch(-1, [], {}, [])
"""Ends a request whose agent is dead."""


class Failure(NamedTuple):
    search: str
    reply: bytes


class News(NamedTuple):
    """What has happened since the last news."""

    results: list[JobResult]
    failures: list[Failure]
    outcomes: dict[str, Outcome]
    """Of the searches that have changed, each with only its new steps."""


@dataclass(eq=False)
class _Agent:
    requests: deque[Callable[[Batch], None]] = field(default_factory=deque)
    batches: dict[int, list[Job]] = field(default_factory=dict)
    """What it holds, by turn."""
    turn: int = 0
    searches: set[str] = field(default_factory=set)


class Dispatcher:
    """A plain class, to be called under a lock."""

    def __init__(self) -> None:
        self.agents: dict[int, _Agent] = {}
        self.urgent = False
        """Whether a search has ended since the last news."""
        self._manager = SolutionManager()
        self._parcels: dict[str, Any] = {}
        self._gone: set[int] = set()
        self._asking: tuple[dict[_Agent, None], ...] = {}, {}
        """The idle and the busy agents that have a request open, longest waiting first."""
        self._orphans: deque[Job] = deque()
        self._deaths: Counter[tuple[str, int]] = Counter()
        self._steps_told: dict[str, int] = {}
        self._changed: set[str] = set()
        self._results: list[JobResult] = []
        self._failures: list[Failure] = []

    def open(self, search: Search, parcel: Any, past: Iterable[JobResult]) -> None:
        """Begin a search. Its jobs go out with the next `deal`."""
        self._manager.open(search, past)
        self._parcels[search.name], self._steps_told[search.name] = parcel, 0
        self._note_change(search.name)

    def close(self, name: str) -> None:
        self._manager.close(name)
        self._parcels.pop(name, None)
        self._steps_told.pop(name, None)
        self._changed.discard(name)

    def fail(self, failure: Failure) -> None:
        self._failures.append(failure)
        self._parcels.pop(failure.search, None)
        if course := self._manager.courses.get(failure.search):
            course.waiting.clear()
        self.urgent = True

    def request(
        self,
        number: int,
        done: int | None,
        answers: Iterable[JobResult | Failure],
        reply: Callable[[Batch], None],
    ) -> None:
        """Take the answers to the batch `done`, and call `reply` once there is another batch."""
        for answer in answers:
            if isinstance(answer, Failure):
                self.fail(answer)
            elif answer.search in self._parcels:
                self._deliver(answer)
        if number in self._gone:
            reply(_NOTHING)
        else:
            agent = self.agents.get(number) or self.agents.setdefault(number, _Agent())
            if done is not None:
                del agent.batches[done]
            agent.requests.append(reply)
            self._queue(agent)
        self.deal()

    def lose(self, number: int) -> None:
        """An agent has died. Others get its jobs, unless these keep killing whoever runs them."""
        self._gone.add(number)
        agent = self.agents.pop(number, _Agent())
        while agent.requests:
            agent.requests.pop()(_NOTHING)
        self._queue(agent)
        held = [job for jobs in agent.batches.values() for job in jobs]
        self._orphans += held
        if len(held) == 1 and (job := held[0]).search in self._parcels:
            self._deaths[job.search, job.number] += 1
            if self._deaths[job.search, job.number] == ATTEMPTS:
                name = roster(self._manager.courses[job.search].search)[job.agent].name
                error = AgentError(f"The agent {name} failed: its process died {ATTEMPTS} times.")
                self.fail(Failure(job.search, error_reply(error)))
        self.deal()

    def news(self) -> News:
        """Searches that it reports as ended are closed."""
        outcomes = {}
        for name in self._changed:
            outcome = self._manager.courses[name].outcome()
            outcomes[name] = outcome._replace(steps=outcome.steps[self._steps_told[name] :])
            self._steps_told[name] = len(outcome.steps)
        news = News(self._results, self._failures, outcomes)
        self._results, self._failures, self._changed, self.urgent = [], [], set(), False
        for name in [name for name, outcome in outcomes.items() if outcome.finished]:
            self.close(name)
        for failure in news.failures:
            self.close(failure.search)
        return news

    def deal(self) -> None:
        """Idle agents get jobs first, and then busy ones get their next."""
        idle, busy = self._asking
        while self._orphans and idle:
            # Alone and with nothing behind it, so that a death can be blamed on it.
            if (job := self._orphans.popleft()).search in self._parcels:
                self._send(agent := next(iter(idle)), [job])
                busy.pop(agent, None)
        waiting = self._manager.n_waiting
        while waiting and (idle or (busy and not self._orphans)):
            jobs, work = list[Job](), 0
            for _ in range(max(1, waiting // len(self.agents))):
                if work < BATCH_WORK and (next_job := self._manager.next_job()):
                    jobs.append(next_job)
                    work += self._manager.courses[next_job.search].search.job_work
            waiting -= len(jobs)
            self._send(next(iter(idle or busy)), jobs)

    def _deliver(self, result: JobResult) -> None:
        try:
            if self._manager.deliver(result):
                self._results.append(result)
                self._note_change(result.search)
        except Exception as error:  # in a user's policy or stop rule
            self.fail(Failure(result.search, error_reply(error)))

    def _note_change(self, name: str) -> None:
        self._changed.add(name)
        self.urgent |= self._manager.courses[name].finished

    def _send(self, agent: _Agent, jobs: list[Job]) -> None:
        new = {job.search: self._parcels[job.search] for job in jobs}
        new = {name: parcel for name, parcel in new.items() if name not in agent.searches}
        closed = list(agent.searches - self._parcels.keys()) if new else []
        agent.searches = agent.searches.difference(closed).union(new)
        agent.batches[agent.turn] = jobs
        agent.requests.popleft()(Batch(agent.turn, jobs, new, closed))
        agent.turn += 1
        self._queue(agent)

    def _queue(self, agent: _Agent) -> None:
        for agents in self._asking:
            agents.pop(agent, None)
        if agent.requests:
            self._asking[bool(agent.batches)][agent] = None
