"""A run that is cut short, and `--resume`. Failures come at a counted task, never by the clock."""

import errno
import json
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import ateam
from ateam import InputError
from ateam.cli import main
from ateam.sites import network
from tests.sites.parts import accuracy, reduced, three_sites, written

QUICK = ["--effort", "fast", "--workers", "1", "--scaling", "min-max", "--max-rows", "24"]
JOURNAL = Path("out/.ateam/checkpoint/checkpoint.log")
READS = ("survey", "census", "hash_here")
SIGNALLED = """
import os, pickle, sys
from ateam.cli import main
from ateam.sites import network

def serve(request, serve=network._serve):
    if pickle.loads(request[1])[0].__name__ == "price_drops":
        os.kill(os.getpid(), int(sys.argv[1]))
    return serve(request)

network._serve = serve
sys.exit(main(sys.argv[2:]))
"""


class Tasks(list):
    """The names of the tasks that ended, but for those that only read."""

    failure = None

    def fail(self, name, after=0, error=KeyboardInterrupt):
        self.clear()
        self.failure = name, after, error


@pytest.fixture
def tasks(monkeypatch):
    done, serve = Tasks(), network._serve

    def watch(request):
        name = pickle.loads(request[1])[0].__name__
        if done.failure and done.failure[:2] == (name, done.count(name)):
            error, done.failure = done.failure[2], None
            raise error
        done.extend({name}.difference(READS))
        return serve(request)

    monkeypatch.setattr(network, "_serve", watch)
    return done


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frames = [frame.assign(d=frame.d.gt(0).map({True: "up"})) for frame in three_sites()]
    return [path.name for path in written(frames, tmp_path)]


def cut_short(tasks, sites, *where, **settings):
    tasks.fail(*where)
    with pytest.raises(KeyboardInterrupt) as caught:
        reduced(sites, out="out", **settings)
    return caught.value


def saved(folder):
    """All of a result but its time and the report that shows it."""
    record = json.loads(Path(folder, "result.json").read_text())
    return record | {"seconds": 0, "files": record["files"] | {"report.html": ""}}


@pytest.mark.parametrize(
    ("where", "given"),
    [
        (("propose", 4), {"columns": "exchange"}),
        (("reduce_here", 2), {}),
        (("price_drops", 1), {}),
        (("count_patterns", 1), {"columns": "own"}),
        (("score_here", 4), {"method": "cnn", "max_rows": None, "metric": "roc_auc_ovr"}),
    ],
    ids=str,
)
def test_resuming_repeats_no_finished_task_and_gives_the_unbroken_result(
    files, tasks, where, given
):
    reduced(files, out="unbroken", **given)
    unbroken = list(tasks)
    cut_short(tasks, files, *where, **given)
    assert reduced(files, out="out", resume=True, **given).finished
    assert tasks == unbroken
    assert saved("out") == saved("unbroken")
    assert not Path("out/.ateam").exists()


def test_tables_in_memory_resume_too_with_their_labels_type(tasks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sites = [(frame[["a", "b"]].to_numpy(), frame.animal == "cat") for frame in three_sites()]
    cut_short(tasks, sites, "price_drops")
    result = reduced(sites, out="out", resume=True)
    assert (result.rows, result.classes.dtype) == (reduced(sites).rows, bool)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGKILL, -9), (signal.SIGTERM, 130)])
def test_the_command_goes_on_after_a_signal(files, tasks, sent, status):
    command = ["sites", *files, *QUICK, "--out"]
    script = [sys.executable, "-c", SIGNALLED, str(int(sent))]
    assert subprocess.run([*script, *command, "out"], check=False).returncode == status
    assert Path("out/result.json").exists() == (sent == signal.SIGTERM)
    assert main([*command, "out"]) == 2
    assert main([*command, "out", "--resume"]) == 0
    assert set(tasks) == {"price_drops", "score_here"}
    assert main([*command, "unbroken"]) == 0
    assert saved("out") == saved("unbroken")


@pytest.mark.parametrize(("columns", "combine"), [("vote", "pool"), ("own", "vote")])
def test_the_rows_that_have_arrived_are_saved_as_an_unfinished_result(
    files, tasks, columns, combine
):
    error = cut_short(tasks, files, "reduce_here", 2, columns=columns)
    assert "marked as unfinished" in error.__notes__[0] and "--resume" in error.__notes__[1]
    result = ateam.load("out")
    assert result.rows == error.result.rows
    assert [bool(rows) for rows in result.rows.values()] == [True, True, False]
    assert (result.finished, result.estimate, result.record.combine) == (False, None, combine)
    assert accuracy(result) > 0.85
    assert "Unfinished" in str(result) and "Unfinished" in Path("out/report.html").read_text()


def test_an_unfinished_result_does_not_replace_a_finished_one(files, tasks):
    reduced(files, out="out")
    before = saved("out")
    cut_short(tasks, files, "score_here", seed=1, overwrite=True)
    assert saved("out") == before
    assert not ateam.load("out/unfinished").finished


def test_a_run_that_had_finished_no_task_leaves_nothing(files, tasks):
    assert cut_short(tasks, files, "propose").result is None
    assert not JOURNAL.exists()
    assert reduced(files, out="out").finished


def test_a_site_that_fails_costs_no_finished_task(files, tasks):
    tasks.fail("reduce_here", 1, InputError("There is no file."))
    with pytest.raises(InputError, match=r"site2\.csv"):
        reduced(files, out="out")
    reduced(files, out="out", resume=True)
    assert tasks.count("reduce_here") == 3


@pytest.mark.parametrize("finished", [False, True])
def test_changed_data_or_settings_are_refused_by_name(files, tasks, finished):
    reduced(files, out="out") if finished else cut_short(tasks, files, "reduce_here", 1)
    with pytest.raises(InputError, match=r"has changed: seed\b"):
        reduced(files, out="out", resume=True, seed=1)
    with pytest.raises(InputError, match=r"has changed: sites\."):
        reduced([files[0], files[2], files[1]], out="out", resume=True)
    text = Path(files[1]).read_text()
    Path(files[1]).write_text(text.replace("up", "down", 1))
    with pytest.raises(InputError, match=r"has changed: the data of site2\.csv\."):
        reduced(files, out="out", resume=True)
    Path(files[1]).write_text(text)
    tasks.clear()
    assert reduced(files, out="out", resume=True).finished
    assert bool(tasks) != finished


def test_a_damaged_checkpoint_is_refused_but_a_torn_last_line_is_not(files, tasks):
    cut_short(tasks, files, "reduce_here", 1)
    whole = JOURNAL.read_bytes()
    JOURNAL.write_bytes(whole.replace(b"site 1 propose", b"site 2 propose"))
    with pytest.raises(InputError, match="damaged at line 3"):
        reduced(files, out="out", resume=True)
    JOURNAL.write_bytes(whole[:-9])
    assert reduced(files, out="out", resume=True).rows == reduced(files).rows


def test_a_full_disk_is_named_and_the_run_goes_on_once_there_is_room(files, tasks, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space left"):
        patch.setattr("ateam.sites.result.write_model", no_room)
        reduced(files, out="out")
    tasks.clear()
    assert reduced(files, out="out", resume=True).finished
    assert not tasks


def test_another_kind_of_run_is_not_resumed_or_lost(files, tasks):
    cut_short(tasks, files, "propose", 1)
    with pytest.raises(InputError, match="Cannot resume"):
        ateam.reduce(files[0], out="out", resume=True)
    cells = JOURNAL.rename(JOURNAL.with_name("cells.jsonl"))
    with pytest.raises(InputError, match="unfinished run of another kind"):
        reduced(files, out="out", resume=True)
    assert cells.exists()


def test_resume_needs_a_folder():
    with pytest.raises(InputError, match="need the folder"):
        reduced(three_sites(), resume=True)
