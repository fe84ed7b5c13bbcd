"""`ateam reduce` as a process that is interrupted, killed or runs out of disk."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import yaml

import ateam
from ateam import InputError
from tests.clusters import credentials
from tests.samples import blobs
from tests.team.staging import PATIENCE, Stage, eventually, is_gone

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")
VALUES, LABELS = blobs(90, spread=1.0)
FRAME = pd.DataFrame(VALUES.round(3), columns=list("abcde")).assign(label=LABELS)
ONLY_THE_ESTIMATE = 80
"""Its searches are those over at most so many rows."""
ANSWER = ("rows", "columns", "estimate", "search_score", "agents")


class Runs:
    """One table and one configuration, run into any folder."""

    def __init__(self, folder):
        self.stage, self.table, self.config = Stage(folder), folder / "t.csv", folder / "c.yaml"
        FRAME.to_csv(self.table, index=False)
        stop = [{"use": "jobs", "count": 16}]
        settings = {"agents": [self.stage.agent], "effort": "fast", "max_rows": 9, "stop": stop}
        self.config.write_text(yaml.safe_dump(settings | {"scaling": "min-max"}))
        self.ending = ExitStack()
        self.unbroken = self.here(folder / "unbroken")

    def here(self, out, table=None, **given):
        ateam.reduce(table or self.table, out=out, config=self.config, workers=1, **given)
        return answer_in(out)

    def start(self, out, *flags, largest_file=None):
        limits = [largest_file] * 2
        command = "reduce", self.table, "--out", out, "--config", self.config, *flags
        process = psutil.Popen(
            [sys.executable, "-m", "ateam", *map(str, command)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            cwd=out.parent,
            preexec_fn=lambda: as_in_a_terminal(largest_file and limits),
        )
        self.ending.callback(lambda: process.poll() is None and process.kill())
        return process

    def held(self, out, *flags, most_rows=0):
        """A run that has stopped in the middle of a search, with results in its checkpoint."""
        self.stage.hold(most_rows)
        process = self.start(out, *flags)
        eventually(lambda: self.stage.seen("held") or process.poll() is not None)
        assert process.poll() is None, process.stdout.read()
        eventually(lambda: journal_in(out).read_bytes().count(b"\n") > 3)
        return process


def as_in_a_terminal(file_limits):
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it as ignored
    if file_limits:
        resource.setrlimit(resource.RLIMIT_FSIZE, file_limits)


def answer_in(out):
    record = json.loads((out / "result.json").read_text())
    assert record["finished"]
    return [record[key] for key in ANSWER], (out / "reduced.csv").read_bytes()


def journal_in(out):
    return out / ".ateam" / "checkpoint" / "checkpoint.log"


def files_in(out):
    return {path.name: path.read_bytes() for path in out.iterdir() if path.is_file()}


def ended(process):
    said = process.communicate(timeout=PATIENCE)[0]
    assert "Traceback" not in said, said
    return process.returncode, said


@pytest.fixture(scope="module")
def shared_runs(tmp_path_factory):
    return Runs(tmp_path_factory.mktemp("runs"))


@pytest.fixture
def runs(shared_runs):
    with shared_runs.ending:
        yield shared_runs
    shared_runs.stage.release()


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def flags(request):
    """Where a run works: in so many threads, on local Ray, or on the two nodes."""
    if request.param != "cluster":
        yield (
            ["--workers", 2, "--ray", "local"]
            if request.param == "local"
            else ["--workers", request.param]
        )
        return
    with credentials(cluster := request.getfixturevalue("cluster")):
        yield ["--ray", cluster.address]


def helpers_of(process, runs):
    """What a held run has started: its own children, and actors on a cluster."""
    return {*process.children(recursive=True), *map(psutil.Process, runs.stage.seen("held"))}


@pytest.mark.parametrize(
    ("flags", "number", "most_rows"),
    [
        (1, signal.SIGINT, 0),
        (2, signal.SIGTERM, ONLY_THE_ESTIMATE),
        ("cluster", signal.SIGTERM, 0),
        ("local", signal.SIGINT, ONLY_THE_ESTIMATE),
    ],
    indirect=["flags"],
)
def test_a_signal_saves_a_usable_unfinished_result(runs, out, flags, number, most_rows):
    process = runs.held(out, *flags, most_rows=most_rows)
    helpers = helpers_of(process, runs)
    process.send_signal(number)
    status, said = ended(process)
    assert (status, "unfinished" in said, "--resume" in said) == (130, True, True), said
    eventually(lambda: all(map(is_gone, helpers)))
    assert json.loads((out / "result.json").read_text())["finished"] is False
    assert np.mean(ateam.load(out).predict(FRAME.drop(columns="label")) == LABELS) > 0.7
    runs.stage.release()
    assert runs.here(out, resume=True) == runs.unbroken


@pytest.mark.parametrize("flags", [2, "cluster", "local"], indirect=True)
def test_after_kill_9_nothing_runs_on_and_resume_gives_the_unbroken_answer(runs, out, flags):
    process = runs.held(out, *flags, most_rows=ONLY_THE_ESTIMATE)
    helpers = helpers_of(process, runs)
    process.kill()
    assert ended(process)[0] == -signal.SIGKILL
    eventually(lambda: all(map(is_gone, helpers)))
    before = journal_in(out).read_bytes()
    flags = [] if "local" in flags else flags  # where it goes on may change
    process = runs.held(out, "--resume", *flags, most_rows=ONLY_THE_ESTIMATE)
    # The main search had ended, so none of its jobs is done again.
    assert journal_in(out).read_bytes().count(b'["final') == before.count(b'["final') == 16
    runs.stage.release()
    assert ended(process)[0] == 0
    assert answer_in(out) == runs.unbroken
    assert not (out / ".ateam").exists()


@pytest.mark.parametrize("flags", ["local"], indirect=True)
def test_local_ray_keeps_to_loopback_gives_the_same_answer_and_leaves_nothing(runs, out, flags):
    process = runs.held(out, *flags)
    family = [process, *process.children(recursive=True)]
    sockets, folder = [], None
    for member in family:
        with suppress(psutil.NoSuchProcess):
            sockets += member.net_connections("inet")
            for word in member.cmdline():
                if word.startswith("--temp_dir="):
                    folder = Path(word.partition("=")[2])
    assert sum(each.status == psutil.CONN_LISTEN for each in sockets) >= 5
    hosts = {ip_address(end.ip) for each in sockets for end in (each.laddr, each.raddr) if end}
    assert all((getattr(host, "ipv4_mapped", None) or host).is_loopback for host in hosts), hosts
    assert folder.is_dir()
    runs.stage.release()
    assert ended(process)[0] == 0
    assert all(map(is_gone, family))
    assert not folder.exists()
    assert answer_in(out) == runs.unbroken


def test_a_folder_in_use_or_with_another_runs_checkpoint_is_refused(runs, out, tmp_path):
    process = runs.held(out)
    for given in ({}, {"overwrite": True}, {"resume": True}):
        with pytest.raises(InputError, match="Another run is using"):
            runs.here(out, **given)
    process.kill()
    ended(process)
    runs.stage.release()
    journal, code = journal_in(out).read_bytes(), runs.stage.file.read_text()

    def refused(message, **given):
        with pytest.raises(InputError, match=message):
            runs.here(out, **{"resume": True} | given)

    refused("unfinished run.*--resume", resume=False)
    refused(r"changed: max_rows \(was 9, now 8\), seed \(was 0, now 1\)\.", max_rows=8, seed=1)
    FRAME.replace(FRAME.a[7], 0.5).to_csv(tmp_path / "edited.csv", index=False)
    refused(r"changed: data\.", table=tmp_path / "edited.csv")
    with ExitStack() as undo:
        undo.callback(runs.stage.file.write_text, code)
        runs.stage.file.write_text(f"{code}\nEDITED = True\n")
        refused(r"changed: agents\.")
    assert journal_in(out).read_bytes() == journal
    assert runs.here(out, resume=True) == runs.unbroken


@pytest.mark.parametrize("flags", [2, "cluster"], indirect=True)
def test_a_full_disk_and_a_damaged_checkpoint_harm_no_earlier_result(runs, out, flags):
    runs.here(out, seed=1)
    earlier = files_in(out)
    status, said = ended(runs.start(out, "--overwrite", *flags, largest_file=2000))
    assert (status, "Cannot keep the checkpoint" in said, "--resume" in said) == (1, True, True), (
        said
    )
    assert files_in(out) == earlier

    journal = journal_in(out).read_bytes()
    journal_in(out).write_bytes(journal.replace(b'["final', b'["fatal', 1))
    with pytest.raises(InputError, match="damaged at line 2"):
        runs.here(out, resume=True)
    assert files_in(out) == earlier

    journal_in(out).write_bytes(journal)
    assert runs.here(out, resume=True) == runs.unbroken
