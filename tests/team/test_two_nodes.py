"""The Ray runtime on a real two-node cluster. Every answer is set beside the in-process one."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import psutil
import pytest
import ray

import ateam
from ateam import AgentError, InputError
from ateam.team.cluster import placement
from ateam.team.cluster.local import Node
from ateam.team.dispatcher import BATCH_WORK
from ateam.team.runtime import open_runtime
from tests.samples import blobs
from tests.team.searches import problem_of, search_of, solved
from tests.team.staging import PATIENCE, eventually, is_gone


@pytest.fixture(scope="module")
def runtime(two_nodes):
    """Shared, because starting actors takes longer than most of these tests."""
    with open_runtime(None, two_nodes) as opened:
        yield opened


@contextmanager
def held_midway(runtime, stage, agents=2):
    """Gives the held agents' processes and nodes. Afterwards the search has to end as it would."""
    # With one job a message, one agent cannot hold up all three searches.
    team = {"agents": [stage.agent], "constructors": [{"use": "random-start", "polish": False}]}
    searches = [replace(search_of(name, **team), job_work=BATCH_WORK) for name in "abc"]
    expected = solved(searches)
    stage.hold()
    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(runtime.solve, searches)
        try:
            yield stage.held(agents)
        finally:
            stage.release()
        assert answer.result(PATIENCE) == expected


def on_manager(runtime, look):
    return ray.get(runtime._supervisor.manager.__ray_call__.remote(look))


def node_with(resource):
    return next(node["NodeID"] for node in ray.nodes() if resource in node["Resources"])


@pytest.mark.parametrize("given", [{}, {"islands": 3}, {"classifier": "tree"}], ids=str)
def test_one_worker_two_workers_and_ray_take_the_same_steps(runtime, given):
    searches = [search_of(name, jobs=48, **given) for name in "abc"]
    assert runtime.solve(searches) == solved(searches, 1) == solved(searches, 2)


def test_on_arrival_every_result_is_applied_once_and_the_best_is_kept(runtime):
    search = search_of(jobs=60, order="arrival", islands=2)
    for (outcome,) in (runtime.solve([search]), solved([search], 2)):
        assert (outcome.finished, len(outcome.steps)) == (True, 60)
        assert outcome.solutions[0].cost == min(step.cost for step in outcome.steps)


def test_a_users_file_outside_the_working_folder_runs_on_both_nodes(runtime, stage):
    with held_midway(runtime, stage) as held:
        assert set(held.values()) == {node_with("site_a"), node_with("site_b")}


def test_a_node_that_cannot_see_a_users_files_is_sent_them(runtime, stage):
    (helper := stage.folder / "helper_of_witness.py").write_text("PROOF = 1\n")
    stage.file.write_text(f"import helper_of_witness\n{stage.file.read_text()}")
    searches = [search_of(agents=[stage.agent])]
    expected = solved(searches)
    runtime.solve([search_of(jobs=1)])  # reads the files
    helper.unlink()
    stage.file.unlink()
    assert runtime.solve(searches) == expected


def test_the_manager_keeps_the_populations_in_the_object_store(runtime, stage):
    def stored():
        references = on_manager(runtime, lambda manager: list(manager._populations.values()))
        return any(outcome.solutions for each in ray.get(references) for outcome in each.values())

    with held_midway(runtime, stage):
        assert eventually(stored)


def test_a_table_enters_the_object_store_once_for_all_its_searches(runtime, monkeypatch):
    problem, stored = problem_of(3000), []
    monkeypatch.setattr(
        runtime._packer, "_store", lambda data: stored.append(data) or ray.put(data)
    )
    for names in ("ab", "cd"):
        runtime.solve([search_of(name, 6, problem) for name in names])
    cells = problem.objective.table.scaled.tobytes(order="A")
    assert sum(cells in data for data in stored) == 1


def test_a_killed_agent_changes_no_answer(runtime, stage):
    with held_midway(runtime, stage) as held:
        os.kill(min(held), 9)
        stage.held(3)  # its successor


def test_a_killed_manager_changes_no_answer(runtime, stage):
    with held_midway(runtime, stage):
        manager = psutil.Process(on_manager(runtime, lambda _: os.getpid()))
        manager.kill()
        eventually(lambda: is_gone(manager))
    assert on_manager(runtime, lambda _: os.getpid()) != manager.pid


def test_a_job_that_outlasts_its_manager_is_not_taken_for_a_missing_agent(
    runtime, stage, monkeypatch
):
    with held_midway(runtime, stage):
        monkeypatch.setattr(placement, "STARTING_SECONDS", 0)
        lost = runtime._supervisor.manager
        os.kill(on_manager(runtime, lambda _: os.getpid()), 9)
        eventually(lambda: runtime._supervisor.manager is not lost)
        eventually(lambda: on_manager(runtime, lambda manager: len(manager._populations)))


def test_a_killed_node_changes_no_answer_and_no_actor_outlives_its_runtime(
    cluster, two_nodes, stage
):
    doomed = cluster.add_node(Node(2))
    eventually(lambda: doomed in placement.cores_by_node())
    with open_runtime(2, two_nodes) as runtime:
        with held_midway(runtime, stage) as held:
            cluster.kill_node(doomed)
            assert doomed in held.values()
        living = [pid for pid, node in stage.seen("held").items() if node != doomed]
        actors = list(map(psutil.Process, [on_manager(runtime, lambda _: os.getpid()), *living]))
    eventually(lambda: all(map(is_gone, actors)))
    eventually(lambda: doomed not in placement.cores_by_node())


def test_an_agent_that_raises_is_named_and_the_runtime_goes_on(runtime):
    with pytest.raises(AgentError, match=r"(?s)agent Broken.*own_agents.py.*no such thing"):
        runtime.solve([search_of(agents=["tests.agents.own_agents:Broken"])])
    assert runtime.solve([search_of()]) == solved([search_of()])


def test_tasks_run_where_they_are_pinned_and_errors_come_back_as_values(runtime):
    def where(divisor):
        return 1 / divisor and ray.get_runtime_context().get_node_id()

    answers = dict(runtime.tasks(where, [1, 1, 0], ["site_b", "site_a", None]))
    assert (answers[0], answers[1]) == (node_with("site_b"), node_with("site_a"))
    assert isinstance(answers[2], ZeroDivisionError)
    with pytest.raises(InputError, match=r"resource 'site_c'.*site_"):
        list(runtime.tasks(where, [1], ["site_c"]))


def test_a_whole_reduction_joins_the_callers_ray_and_leaves_it_running(two_nodes):
    def answer(**where):
        result = ateam.reduce(*blobs(60), effort="fast", **where)
        return list(result.rows), list(result.columns), result.estimate

    ours = ray.remote(num_cpus=0)(type("Ours", (), {"ask": lambda _: 42})).remote()
    assert answer(ray="auto") == answer(workers=1)
    assert ray.get(ours.ask.remote()) == 42
