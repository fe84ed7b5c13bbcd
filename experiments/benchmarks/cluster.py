"""What Ray costs beside the in-process runtime, and how many agents one manager can feed.

Work rates are jobs a second of wall-clock time, after a first reduction has started the workers.
Every runtime does the same jobs, which is checked. The targets are for one sustained search, the
final search of a default reduction of adult held to a fixed number of jobs. The whole reduction,
with its short searches and the steps that the calling process does alone, is shown beside it.
Runtimes take turns, and each one's best round counts. Wall-clock figures need a quiet machine.

The manager's cost is the CPU time of its whole process, opening searches and reporting included,
while real Ray agents pull jobs from many copies of the reduction's searches. It is measured with
one job a message and with many, which separates the cost of a message from that of a job. *c* is
the cost for each job when jobs are plenty, so that short ones travel together. The model treats
the manager as one server for *N* agents that work for *t* a job, the mean of the real jobs, and
wait for it after each message. They are busy for the share (1 - B(*N*, *t*/*c*)) *t* / (*c N*),
where B is Erlang's loss formula. That gives no credit for prefetching.

The model supposes that jobs are always plenty. The last table checks what supplies them: the
real dispatcher serves 64 simulated agents, with the measured costs, job times drawn from those of
the final search, and an assumed 1 ms for each message. No cluster of that size was run.
"""

import pickle
from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from statistics import fmean
from typing import Any, NamedTuple
from unittest.mock import patch

import psutil

from ateam import Agent, Walk
from ateam.agents.constructors import RandomStart
from ateam.reduction.crew import Crew
from ateam.reduction.reducer import Reducer
from ateam.reduction.training import Training
from ateam.settings import Settings
from ateam.tables.frames import table_from
from ateam.team import threads
from ateam.team.dispatcher import BATCH_WORK
from ateam.team.jobs import Job, JobResult, run_job
from ateam.team.runtime import Runtime, open_runtime
from ateam.team.search import Search
from ateam.team.stopping import Jobs
from experiments.benchmarks.common import load, show, timed, verdict
from experiments.benchmarks.rehearsal import Cost, Rehearsal

AGENTS, BUSY = 64, 0.9


class Idle(Agent):
    """Returns at once, so that the manager is kept at work."""

    def improve(self, walk: Walk) -> None:
        pass


class Workload(NamedTuple):
    """A reduction, its searches, the final one last, and the CPU seconds of each one's jobs."""

    title: str
    training: Training
    searches: list[Search]
    job_seconds: list[list[float]]

    def reduce(self, runtime: Runtime) -> Any:
        return Reducer(self.training, Crew(self.training.settings), runtime).run().steps


def workload(name: str, classifier: str, effort: str) -> Workload:
    settings = Settings.of(classifier=classifier, effort=effort)
    title = f"{name}, {classifier}" + f", {effort} effort" * (effort != "normal")
    case = Workload(title, Training(table_from(*load(name)).table, settings), [], [])
    seconds: dict[Search, list[float]] = {}

    def timed_job(search: Search, job: Job) -> JobResult:
        done = timed(run_job, search, job)
        seconds.setdefault(search, []).append(done.cpu_seconds)
        return done.value

    with open_runtime(1) as runtime:
        warm_up(runtime, classifier)
        with patch.object(threads, "run_job", timed_job):
            case.reduce(runtime)
    return case._replace(searches=list(seconds), job_seconds=list(seconds.values()))


def warm_up(runtime: Runtime, classifier: str) -> None:
    """Starts the workers, and has each load the kernels."""
    settings = Settings.of(classifier=classifier)
    Reducer(Training(table_from(*load("credit")).table, settings), Crew(settings), runtime).run()


def cpu_seconds() -> float:
    """Of this process, and of Ray's."""
    return sum(sum(each.cpu_times()[:2]) for each in (psutil.Process(), *_ray_processes()))


def _ray_processes() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def compared(case: Workload, workers: int, on_ray: Runtime, quick: bool) -> Iterator[list[Any]]:
    """For the sustained search and the whole reduction: both rates, their ratio, and CPU's."""
    jobs = round((1.5 if quick else 8) / fmean(case.job_seconds[-1]))
    search = pickle.dumps(replace(case.searches[-1], stop=(Jobs(count=jobs),)))
    warm_up(on_ray, case.training.settings.classifier)
    for count, action in (
        (jobs, lambda runtime: runtime.solve([pickle.loads(search)])),
        (sum(map(len, case.job_seconds)), case.reduce),
    ):
        here, there = [], []
        for _ in range(1 if quick else 2):
            with open_runtime(workers) as in_process:
                here.append(timed(action, in_process))
            before = cpu_seconds()
            there.append(timed(action, on_ray)._replace(cpu_seconds=cpu_seconds() - before))
            assert here[-1].value == there[-1].value
        ours, rays = (min(runs, key=lambda run: run.seconds) for runs in (here, there))
        rates = count / ours.seconds, count / rays.seconds
        yield [*rates, rates[1] / rates[0], rays.cpu_seconds / ours.cpu_seconds]


def manager_cost(case: Workload, on_ray: Runtime, copies: int) -> Cost:
    idle = {"agents": (Idle(),), "constructors": (RandomStart(polish=False),)}
    (manager,) = (each for each in _ray_processes() if each.name().startswith("ray::Manager"))

    def for_each_job(most_together: int, copies: int = copies) -> float:
        searches = [
            replace(
                search,
                team=replace(search.team, **idle),
                stop=(Jobs(count=len(seconds)),),
                job_work=BATCH_WORK // most_together,
                inherited=(),
            )
            for search, seconds in zip(case.searches, case.job_seconds, strict=True)
        ]
        before = sum(manager.cpu_times()[:2])
        jobs = sum(len(outcome.steps) for outcome in on_ray.solve(copies * searches))
        return (sum(manager.cpu_times()[:2]) - before) / jobs

    for_each_job(1000, copies=1)  # the manager imports this file
    alone, together = for_each_job(1), for_each_job(1000)
    return Cost(message=max(alone - together, 0), job=together)


def capacity(case: Workload, cost: Cost) -> tuple[Any, ...]:
    messages = sum(
        len(seconds) / ceil(BATCH_WORK / search.job_work)
        for search, seconds in zip(case.searches, case.job_seconds, strict=True)
    )
    jobs = [job for seconds in case.job_seconds for job in seconds]
    t, c = fmean(jobs), cost.job + cost.message * messages / len(jobs)
    milliseconds, agents = (1e3 * each for each in (*cost, c, t)), agents_kept_busy(t, c)
    return case.title, *milliseconds, agents, verdict(agents >= AGENTS)


def agents_kept_busy(job_seconds: float, cost: float) -> int:
    """The largest N that the model keeps BUSY."""
    ratio, manager_idle, agents = job_seconds / cost, 1.0, 0
    while True:
        manager_idle = ratio * manager_idle / (agents + 1 + ratio * manager_idle)
        if (1 - manager_idle) * ratio / (agents + 1) < BUSY:
            return agents
        agents += 1


def supplies(case: Workload, cost: Cost) -> Iterator[tuple[str, float]]:
    final = case.searches[-1]

    def busy(n_searches: int, islands: int, in_order: bool = True) -> float:
        team = replace(final.team, islands=islands, in_order=in_order)
        search = replace(final, team=team, stop=(Jobs(count=60 * islands),))
        searches = [replace(search, name=str(number)) for number in range(n_searches)]
        return Rehearsal(case.job_seconds[-1], cost, AGENTS).busy_share(searches)

    yield "one population", busy(1, 1)
    yield "16 islands", busy(1, 16)
    yield "16 islands, on arrival", busy(1, 16, False)
    yield "32 islands", busy(1, 32)
    yield "5 folds of 8 islands", busy(5, 8)
    yield "10 folds of 8 sizes", busy(80, 1)
    yield "10 folds of 16 islands", busy(10, 16)


def run(quick: bool) -> None:
    effort = "fast" if quick else "normal"
    nearest, tree, _ = loads = [
        workload(*each, effort) for each in (("adult", "1nn"), ("adult", "tree"), ("credit", "1nn"))
    ]
    rows = []
    with open_runtime(2, "local") as on_ray:
        for case, workers, least in ((nearest, 2, 0.85), (tree, 1, 1.7)):
            search, whole = compared(case, workers, on_ray, quick)
            target = f"{least}: {verdict(search[2] >= least)}"
            rows += [(case.title, "one search", workers, *search, target)]
            rows += [(case.title, "whole reduction", workers, *whole, "")]
        costs = [manager_cost(each, on_ray, 3 if quick else 10) for each in loads]
    header = ["in-process workers", "their jobs/s", "Ray's jobs/s", "ratio", "Ray's CPU / theirs"]
    show("Two agents on Ray", ["table", "work", *header, "target"], rows)
    show(
        f"Agents that one manager keeps {BUSY:.0%} busy: at least {AGENTS}",
        ["table", "a message, ms", "a job, ms", "c, ms", "t, ms", "agents", "target"],
        map(capacity, loads, costs),
    )
    shares = [dict(supplies(each, cost)) for each, cost in zip(loads, costs, strict=True)]
    show(
        f"Simulated share of the time for which {AGENTS} agents are busy",
        ["open searches", *(each.title for each in loads)],
        [(what, *(share[what] for share in shares)) for what in shares[0]],
    )
