"""Keeps a manager and its agents alive, and brings their results to the caller's process."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import count
from typing import Any, NamedTuple

import ray
from ray.exceptions import ObjectLostError, RayActorError, RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from ateam.logs import log
from ateam.team.cluster import placement
from ateam.team.cluster.actors import AgentActor, ManagerActor, Opening
from ateam.team.errand import CLOSED, WATCH_SECONDS, Errand
from ateam.team.parcels import Parcel, value_or_error
from ateam.team.processes import ATTEMPTS


class _Agent(NamedTuple):
    actor: Any
    node: str
    started: Future[Any]
    """Succeeds once Ray has placed the actor."""
    number: int = 0


class Supervisor:
    """One thread of the caller's process watches the actors, and replaces those that die."""

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._lock = threading.Condition()
        self._errands: dict[str, tuple[Errand, Parcel]] = {}
        self._failure: BaseException | None = None
        self._numbers = count()
        self._agents: dict[Any, _Agent] = {}
        """By the reference to each one's `work`, which ends only if it or its manager dies."""
        self._fruitless_managers = 0
        self._staffed_at = time.monotonic()
        cores = placement.cores_by_node()
        self._start_manager()
        for _ in range(workers):
            self._start_agent(cores)
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def open(self, errands: Sequence[Errand], parcels: Sequence[Parcel]) -> None:
        with self._lock:
            if self._failure:
                raise self._failure
            names = [errand.search.name for errand in errands]
            self._errands.update(zip(names, zip(errands, parcels, strict=True), strict=True))
            self._send(names)

    def wait(self, errands: Sequence[Errand]) -> None:
        with self._lock:
            self._lock.wait_for(lambda: Errand.over(errands), WATCH_SECONDS)

    def withdraw(self, errands: Sequence[Errand]) -> None:
        with self._lock:
            for errand in errands:
                self._errands.pop(errand.search.name, None)
            names = [errand.search.name for errand in errands if not errand.outcome.finished]
            if names and not self._failure:
                self.manager.close.remote(names)

    def close(self) -> None:
        self._fail(RuntimeError(CLOSED))
        ray.kill(self.manager)  # which wakes the thread
        self._thread.join()
        for actor in (self.manager, *(agent.actor for agent in self._agents.values())):
            ray.kill(actor)

    def _start_manager(self) -> None:
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
        options = {"scheduling_strategy": here, "max_concurrency": 4 * self._workers + 8}
        actor = ray.remote(num_cpus=0, enable_task_events=False)(ManagerActor)
        self.manager = actor.options(**options).remote()
        self._news = self.manager.news.remote()

    def _start_agent(self, cores: dict[str, float]) -> None:
        node = placement.emptiest(cores, (agent.node for agent in self._agents.values()))
        options = {"num_cpus": placement.AGENT_CORES, "scheduling_strategy": placement.near(node)}
        actor = ray.remote(AgentActor).options(**options).remote()
        self._employ(_Agent(actor, node, actor.__ray_ready__.remote().future()))

    def _employ(self, agent: _Agent) -> None:
        agent = agent._replace(number=next(self._numbers))
        self._agents[agent.actor.work.remote(self.manager, agent.number)] = agent

    def _send(self, names: Sequence[str]) -> None:
        openings = []
        for errand, parcel in map(self._errands.__getitem__, names):
            seconds = errand.search.seconds
            left = seconds and max(errand.began + seconds - time.monotonic(), 0)
            openings.append(Opening(errand.search.name, parcel, list(errand.results), left))
        self.manager.open.remote(openings)

    def _watch(self) -> None:
        try:
            while not self._failure:
                ready, _ = ray.wait([*self._agents, self._news], timeout=WATCH_SECONDS * 5)
                if self._failure:
                    return
                if ready == [self._news]:
                    self._read_news()
                elif ready:
                    self._replace_agent(ready[0])
                self._check_staff()
        except BaseException as error:
            self._fail(error)

    def _check_staff(self) -> None:
        """One agent is enough. The others join when the cluster has room for them."""
        if any(
            each.started.done() and not each.started.exception() for each in self._agents.values()
        ):
            self._staffed_at = time.monotonic()
        else:
            placement.check_wait_for_agent(time.monotonic() - self._staffed_at)

    def _read_news(self) -> None:
        try:
            results, failures, stored = ray.get(self._news)
            self._news = self.manager.news.remote()
            outcomes = ray.get(stored) if stored else {}
        except (RayActorError, ObjectLostError) as error:
            self._replace_manager(error)
            return
        with self._lock:
            errands = {name: errand for name, (errand, _) in self._errands.items()}
            for result in results:
                self._fruitless_managers = 0
                if (errand := errands.get(result.search)) and not errand.failure:
                    try:
                        errand.record(result)
                    except Exception as error:
                        errand.fail(error)
            for name in outcomes.keys() & errands.keys():
                steps = errands[name].outcome.steps + outcomes[name].steps
                errands[name].outcome = outcomes[name]._replace(steps=steps)
            for name, reply in failures:
                if name in errands:
                    errands[name].fail(value_or_error(reply))
            self._lock.notify_all()

    def _replace_manager(self, error: RayError) -> None:
        _raise_if_it_never_started(error)
        self._fruitless_managers += 1
        if self._fruitless_managers > ATTEMPTS:
            raise RuntimeError(f"The solution manager keeps dying: {error}")
        log("manager lost")
        with self._lock:
            if self._failure:
                return
            ray.kill(self.manager)
            self._start_manager()
            unfinished = [each for each, _ in self._errands.values() if not each.outcome.finished]
            for errand in unfinished:  # the replay tells every step again
                errand.outcome = errand.outcome._replace(steps=())
            self._send([errand.search.name for errand in unfinished])
        agents, self._agents = self._agents, {}
        for agent in agents.values():
            self._employ(agent)

    def _replace_agent(self, work: Any) -> None:
        try:
            ray.get(work)
        except ray.exceptions.RayTaskError as error:
            raise placement.cannot_start(error) from error
        except RayError as error:
            _raise_if_it_never_started(error)
            log("agent lost")
            agent = self._agents.pop(work)
            ray.kill(agent.actor)
            self.manager.lose.remote(agent.number)
            self._start_agent(placement.cores_by_node())
        else:
            self._replace_manager(RayError("an agent lost touch with it"))

    def _fail(self, error: BaseException) -> None:
        with self._lock:
            self._failure = self._failure or error
            for errand, _ in self._errands.values():
                errand.fail(self._failure)
            self._lock.notify_all()


def _raise_if_it_never_started(error: RayError) -> None:
    if getattr(error, "actor_init_failed", False):
        raise placement.cannot_start(error) from error
