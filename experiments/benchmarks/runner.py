"""What `ateam run` adds to its cells' own time. The target is under 10%.

An experiment of full tables, three rivals and ateam's defaults runs on one worker. The cells' own
time is the sum of `cpu_seconds` in results.csv. The rest of the process's CPU time is the runner's:
reading the data, planning, saving each cell, the tests, the tables and the report. The whole
command also pays for starting Python, importing libraries and loading kernels, which any script
that ran the same cells would pay too. Python's bytecode is cached, as after pip's install.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ateam
from experiments.benchmarks.common import SMALL, path_of, show, timed, verdict

TARGET = 0.1


def experiment(n_folds: int, methods: list[str]) -> dict[str, Any]:
    data = [{"source": str(path_of(name)), "tested_folds": n_folds} for name in SMALL]
    return {"data": data, "methods": methods, "workers": 1}


def line(what: str, folder: Path, total: float, judged: bool = True) -> tuple[Any, ...]:
    cells = ateam.read_study(folder).cells
    own = float(cells.cpu_seconds.sum())
    added = total - own
    met = verdict(added < TARGET * own) if judged else "no target"
    return what, len(cells), own, added, f"{added / own:.1%}", met


def command_seconds(config: dict[str, Any], out: Path) -> float:
    (file := out.with_suffix(".yaml")).write_text(json.dumps(config))
    caching = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(out.parent / "bytecode")}
    before = os.times()
    command = [sys.executable, "-m", "ateam", "run", file, "--out", out]
    subprocess.run(command, check=True, capture_output=True, env=os.environ | caching)
    return sum(os.times()[2:4]) - sum(before[2:4])  # the children's user and system time


def run(quick: bool) -> None:
    methods = ["full", "cnn", "drop3", "relieff", "ateam"]
    config = experiment(3 if quick else 10, methods) | {"seeds": [0] if quick else [0, 1]}
    with TemporaryDirectory() as scratch:
        warm, called, tiny, command = (Path(scratch, name) for name in "abcd")
        warming = experiment(1, methods) | {"effort": "fast"}
        ateam.run_experiment(warming, warm)
        seconds = timed(ateam.run_experiment, config, called).cpu_seconds
        lines = [line("`run_experiment`, libraries loaded", called, seconds)]
        if not quick:
            command_seconds(warming, Path(scratch, "first"))
            lines.append(line("the whole command", command, command_seconds(config, command)))
        seconds = timed(ateam.run_experiment, experiment(10, methods[:-1]), tiny).cpu_seconds
        lines.append(line("only cells of milliseconds, libraries loaded", tiny, seconds, False))
    show("CPU seconds", ("run", "cells", "their own", "added", "share", "under 10%"), lines)
