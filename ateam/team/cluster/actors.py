"""What runs on the cluster: the manager, the agents and tasks."""

import pickle
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

import ray

from ateam.team.dispatcher import Batch, Dispatcher, Failure
from ateam.team.jobs import Job, JobResult, run_job
from ateam.team.parcels import Parcel, Unpacker, error_reply
from ateam.team.processes import run_task
from ateam.team.search import Search

NEWS_SECONDS = 0.5
"""How often results go to the caller, unless a search ends. Each time costs some milliseconds."""


class Opening(NamedTuple):
    name: str
    parcel: Parcel
    past: list[JobResult]
    seconds: float | None


@cache
def _unpacker() -> Unpacker:
    session = ray._private.worker.global_worker.node.get_session_dir_path()
    return Unpacker(ray.get, Path(session) / "ateam")


class ManagerActor:
    """Each call has a thread of its own, because an agent's request waits until there is a job."""

    def __init__(self) -> None:
        self._dispatcher = Dispatcher()
        self._lock = threading.Condition(threading.Lock())
        self._unpacking = threading.Lock()
        self._populations: dict[str, Any] = {}
        """For each open search, where its population lies in the object store."""

    def open(self, openings: Sequence[Opening]) -> None:
        for name, parcel, past, seconds in openings:
            try:
                with self._unpacking:
                    search = replace(_unpacker().unpack(parcel), seconds=seconds)
                with self._lock:
                    self._dispatcher.open(search, parcel, past)
                    self._dispatcher.deal()
            except Exception as error:
                with self._lock:
                    self._dispatcher.fail(Failure(name, error_reply(error)))
        with self._lock:
            self._tell()

    def close(self, names: Sequence[str]) -> None:
        with self._lock:
            for name in names:
                self._dispatcher.close(name)
                self._populations.pop(name, None)

    def exchange(self, request: bytes) -> list[Any]:
        """Write results back, and pull the next jobs.

        Ray passes bytes a third faster than objects, but has to see the references in parcels.
        """
        agent, done, answers = pickle.loads(request)
        replies: SimpleQueue[Batch] = SimpleQueue()
        with self._lock:
            self._dispatcher.request(agent, done, answers, replies.put)
            self._tell()
        batch = replies.get()
        return [pickle.dumps(batch._replace(searches={})), batch.searches]

    def lose(self, agent: int) -> None:
        with self._lock:
            self._dispatcher.lose(agent)
            self._tell()

    def news(self) -> tuple[list[JobResult], list[Failure], Any]:
        """New results and failures, and a reference to the outcomes that have changed."""
        with self._lock:
            self._lock.wait_for(lambda: self._dispatcher.urgent, NEWS_SECONDS)
            results, failures, outcomes = self._dispatcher.news()
        stored = ray.put(outcomes) if outcomes else None
        self._populations.update(dict.fromkeys(outcomes, stored))
        ended = [name for name, outcome in outcomes.items() if outcome.finished]
        for name in ended + [failure.search for failure in failures]:
            self._populations.pop(name, None)
        return results, failures, stored

    def _tell(self) -> None:
        if self._dispatcher.urgent:
            self._lock.notify()


class AgentActor:
    """Runs the jobs of any agent."""

    def work(self, manager: Any, number: int) -> None:
        """Pull jobs and write their results back, for as long as the manager lives."""
        parcels: dict[str, Parcel] = {}
        searches: dict[str, Search] = {}

        def answer(job: Job) -> JobResult | Failure:
            try:
                if job.search not in searches:
                    searches[job.search] = _unpacker().unpack(parcels[job.search])
                return run_job(searches[job.search], job)
            except Exception as error:
                return Failure(job.search, error_reply(error))

        def request(done: int | None, answers: list[JobResult | Failure]) -> Any:
            return manager.exchange.remote(pickle.dumps((number, done, answers)))

        requests = [request(None, []) for _ in range(2)]
        early: dict[int, Batch] = {}
        for turn in count():
            while turn not in early:  # Ray keeps no order among the calls to a threaded actor
                try:
                    (ready,), requests = ray.wait(requests)
                    pickled, new_parcels = ray.get(ready)
                except ray.exceptions.RayActorError:
                    return
                batch = pickle.loads(pickled)._replace(searches=new_parcels)
                early[batch.turn] = batch
            batch = early.pop(turn)
            parcels |= batch.searches
            for name in batch.closed:
                parcels.pop(name, None)
                searches.pop(name, None)
            requests.append(request(turn, [answer(job) for job in batch.jobs]))


def task(parcel: Parcel) -> bytes:
    return run_task(_unpacker(), parcel)
