"""How soon the command answers, beside `python -c "import sklearn.neighbors"` in the same run.

Every command runs in a new process, from a copy of the package that it cannot write to, with an
empty home folder. Root gives up its right to ignore permissions, through util-linux's `setpriv`.
The first `ateam reduce` so has to compile the kernels, and the later ones find them in the home
folder. A reduction is of heart, with every default: the estimate and the report are included.
Times are medians, but for the first run, and the commands take turns. Targets are on wall time.
"""

import compileall
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import ateam
from ateam.cli import compiling
from experiments.benchmarks.common import Timed, judge, path_of, show, timed_command, verdict

NOTICE = compiling.NOTICE.format("search")
IMPORT, HELP = "import sklearn.neighbors", "ateam --help"
WARM, FIRST = "ateam reduce, warm", "ateam reduce, first run"
MOST_IMPORTS = {HELP: 1 / 3, WARM: 10, FIRST: 30}
PASSED_ON = ("PATH", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")
WITHOUT_OVERRIDE = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")


def run(quick: bool) -> None:
    with TemporaryDirectory() as folder, _read_only_copy(Path(folder) / "site") as package:
        home = Path(folder) / "home"
        home.mkdir()
        variables = {"HOME": str(home), "PYTHONPATH": str(package.parent)}
        variables |= {name: os.environ[name] for name in PASSED_ON}

        def python(*arguments: object) -> Timed:
            confined = WITHOUT_OVERRIDE if os.geteuid() == 0 else ()
            return timed_command(*confined, sys.executable, *arguments, cwd=home, env=variables)

        def reduce() -> Timed:
            return python("-m", "ateam", "reduce", path_of("heart"), "--out", "out", "--overwrite")

        python("-c", IMPORT)  # so that no measured import writes bytecode or waits for the disk
        first = reduce()
        cached = _stamps(home)
        turns = [
            {IMPORT: python("-c", IMPORT), HELP: python("-m", "ateam", "--help"), WARM: reduce()}
            for _ in range(1 if quick else 7)
        ]
        times = {name: np.median([turn[name][1:] for turn in turns], axis=0) for name in turns[0]}
        times[FIRST] = np.array(first[1:])
        header = ("command", "wall s", "CPU s", "imports", "imports by CPU time", "at most", "")
        show("Start-up", header, (_line(name, own, times[IMPORT]) for name, own in times.items()))
        print()
        try:
            python("-c", "import ateam; open(ateam.__file__, 'a')")
            refusal = ""
        except subprocess.CalledProcessError as error:
            refusal = error.stderr
        judge("the copy is the one that runs, and is read-only", f"'{package}" in refusal)
        judge("the first run announces its compilation", first.value.stderr.count(NOTICE) == 1)
        silent = not any(NOTICE in turn[WARM].value.stderr for turn in turns)
        judge("no later run compiles", silent and bool(cached) and _stamps(home) == cached)


@contextmanager
def _read_only_copy(site: Path) -> Iterator[Path]:
    """As pip leaves it: with bytecode, and without compiled kernels."""
    package = site / "ateam"
    shutil.copytree(ateam.__path__[0], package, ignore=shutil.ignore_patterns("__pycache__"))
    compileall.compile_dir(package, quiet=1)
    modes = {path: path.stat().st_mode for path in (site, *site.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield package
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def _stamps(home: Path) -> dict[Path, int]:
    """When each of Numba's cache files was written."""
    return {path: path.stat().st_mtime_ns for path in home.rglob("*.nb[ic]")}


def _line(name: str, own: np.ndarray, imports: np.ndarray) -> tuple[object, ...]:
    ratios, most = own / imports, MOST_IMPORTS.get(name)
    target = (most, verdict(ratios[0] <= most)) if most else ("", "")
    return f"`{name}`", *own, *ratios, *target
