"""The in-process runtime, and its worker processes for tasks."""

import os
import sys
import threading

import psutil
import pytest

from ateam.team import runtime as runtimes
from ateam.team.jobs import run_job
from ateam.team.runtime import open_runtime, usable_cores
from tests.team.searches import search_of, solved
from tests.team.staging import eventually, is_gone


def test_searches_from_several_threads_end_as_each_does_alone_and_no_thread_stays():
    searches, before = [search_of(name) for name in "abcde"], set(threading.enumerate())
    with open_runtime(3) as runtime:
        outcomes = runtime.side_by_side(lambda search: runtime.solve([search])[0], searches)
    assert outcomes == solved(searches)
    eventually(lambda: set(threading.enumerate()) <= before)
    with pytest.raises(RuntimeError, match="closed"):
        runtime.solve(searches)


def test_a_task_whose_process_dies_is_run_again_and_an_error_comes_back_as_a_value(tmp_path):
    def task(divisor):
        if divisor == 1 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return 6 / divisor, os.getpid()

    with open_runtime(2) as runtime:
        answers = dict(runtime.tasks(task, [0, 1, 2]))
    assert isinstance(answers[0], ZeroDivisionError)
    assert (answers[1][0], answers[2][0]) == (6, 3)
    assert not psutil.pid_exists(answers[1][1])


def test_worker_processes_end_when_their_parent_is_killed(tmp_path):
    program = """if True:
        import sys, time
        from pathlib import Path
        from ateam.team.runtime import open_runtime
        list(open_runtime(2).tasks(lambda name: Path(name).touch() or time.sleep(999), "ab"))
    """
    with psutil.Popen([sys.executable, "-c", program], cwd=tmp_path) as parent:
        try:
            eventually(lambda: len(list(tmp_path.iterdir())) == 2)
            workers = parent.children()
        finally:
            parent.kill()
    assert len(workers) == 2
    eventually(lambda: all(map(is_gone, workers)))


@pytest.mark.parametrize(("quota", "cores"), [("max 100000", 8), ("150000 100000", 2)])
def test_a_containers_quota_limits_the_workers(tmp_path, monkeypatch, quota, cores):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(runtimes, "CPU_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    assert usable_cores() == cores


def test_threads_take_turns_at_jobs_that_are_mostly_python(monkeypatch):
    running, crowds = [], []

    def counted(search, job):
        running.append(job)
        crowds.append(len(running))
        try:
            return run_job(search, job)
        finally:
            running.remove(job)

    searches = [search_of(name, classifier="tree") for name in "abc"]
    expected = solved(searches)
    monkeypatch.setattr("ateam.team.threads.run_job", counted)
    assert solved(searches, 4) == expected
    assert set(crowds) == {1}
