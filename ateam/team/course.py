"""The course of one search: numbered jobs out, results in.

Job k is made at the moment when result k - W is applied, and results are applied in job order.
So the answer does not depend on how many workers there are, or on which of them is quicker.
"""

import time
from collections import deque
from collections.abc import Iterable
from math import inf

import numpy as np

from ateam.memory.population import Population
from ateam.team.credit import Credit
from ateam.team.jobs import Job, JobResult, roster
from ateam.team.search import Outcome, Search, Step
from ateam.team.stopping import Tally

MIGRATION_EVERY = 12
"""An island passes its best selection on to the next after so many of its own jobs."""


class Course:
    """A search's populations, one for each island, and the jobs that are out."""

    def __init__(self, search: Search, past: Iterable[JobResult] = ()) -> None:
        team, free = search.team, search.objective.searches
        self.search = search
        self.waiting: deque[Job] = deque()
        """Jobs that no worker has taken yet."""
        self.out: dict[int, Job] = {}
        """Jobs whose results are not applied yet, the waiting ones included."""
        self._arrived: dict[int, JobResult] = {}
        self._start_costs: dict[int, float] = {}
        self._islands = [
            Population(team.population, team.pick, team.replace) for _ in range(team.islands)
        ]
        self._names = [agent.name for agent in roster(search)]
        useful = {
            at: agent.priority
            for at, agent in enumerate(team.agents)
            if free.intersection(agent.searches)
        }
        self._credit = Credit(useful) if useful else None
        self._steps: list[Step] = []
        self._tally = Tally(0, 0, [])
        self._progress = 0.0
        self._deadline = inf  # no time limit cuts a replay short
        self._make_jobs()
        for result in past:
            self.deliver(result)
        if search.seconds is not None:
            self._deadline = time.monotonic() + search.seconds

    @property
    def finished(self) -> bool:
        return not self.out

    def outcome(self) -> Outcome:
        held = {solution for island in self._islands for solution in island.solutions}
        ranked = sorted(held, key=lambda each: (each.cost, each.selection.key))
        progress = 1.0 if self.finished else self._progress
        return Outcome(tuple(ranked), tuple(self._steps), progress, self.finished)

    def deliver(self, result: JobResult) -> bool:
        """Take a result in, unless it came before. Says whether it was new."""
        if result.number not in self.out or result.number in self._arrived:
            return False
        if self.out[result.number] in self.waiting:
            self.waiting.remove(self.out[result.number])
        self._arrived[result.number] = result
        while self._arrived:
            due = next(iter(self.out if self.search.team.in_order else self._arrived))
            if due not in self._arrived:
                break
            self._apply(self.out.pop(due), self._arrived.pop(due))
            self._make_jobs()
        return True

    def _apply(self, job: Job, result: JobResult) -> None:
        solution, costs = result.solution, self._tally.best_costs
        turn, place = divmod(job.number, len(self._islands))
        island = self._islands[place]
        start_cost = self._start_costs.get(job.number, inf)
        if self._credit and island.solutions:
            # Mending a poor selection is easy, so a gain counts from the median at most.
            median = island.solutions[len(island.solutions) // 2].cost
            self._credit.reward(job.agent, min(start_cost, median) - solution.cost)
        improved = island.offer(solution) and solution.cost < start_cost
        if turn % MIGRATION_EVERY == MIGRATION_EVERY - 1:
            self._islands[place - 1].offer(island.solutions[0])
        costs.append(min([solution.cost, *costs[-1:]]))
        self._tally = self._tally._replace(work=self._tally.work + result.work)
        self._steps.append(
            Step(self._names[job.agent], solution.cost, costs[-1], result.work, improved)
        )

    def _make_jobs(self) -> None:
        team = self.search.team
        if self._steps and time.monotonic() > self._deadline:
            self._progress = 1.0
            while self.waiting:
                del self.out[self.waiting.pop().number]
        while self._progress < 1:
            number = self._tally.jobs
            turn, place = divmod(number, team.islands)
            if turn < team.population:
                job = self._first_job(number, turn)
            elif self._credit is None or len(self.out) >= team.window * team.islands:
                return
            elif self._islands[place].solutions:
                job = self._next_job(number, self._islands[place], self._credit)
            else:
                return
            self.out[number] = job
            self.waiting.append(job)
            self._tally = self._tally._replace(jobs=number + 1)
            self._progress = max(rule.progress(self._tally) for rule in self.search.stop)

    def _first_job(self, number: int, turn: int) -> Job:
        search, team = self.search, self.search.team
        if turn < len(search.inherited):
            return Job(search.name, number, len(self._names) - 1, search.inherited[turn])
        constructor = (turn - len(search.inherited)) % len(team.constructors)
        return Job(search.name, number, len(team.agents) + constructor, None)

    def _next_job(self, number: int, island: Population, credit: Credit) -> Job:
        rng = np.random.default_rng((*self.search.seed, number, 0))
        start = island.pick(rng)
        mate = island.pick_other(start, rng).selection
        self._start_costs[number] = start.cost
        agent = credit.next_agent()
        return Job(self.search.name, number, agent, start.selection, mate, self._progress)
