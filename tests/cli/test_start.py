"""What a command costs before it does any work."""

import os
import subprocess
import sys

import numba
import pytest

from ateam.classifiers.growing import grow
from ateam.cli.commands import COMMANDS
from ateam.cli.compiling import announcing_compilation
from ateam.evaluators.nearest.neighbours import rebuild

HEAVY = {"numpy", "numba", "pandas", "pyarrow", "ray", "rich", "scipy", "sklearn"}
KERNEL = "from ateam.compiling import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"
FIRST_RUN = """
from ateam.cli.compiling import SLOW_PARTS, announcing_compilation
from installed.extra import double
SLOW_PARTS["installed.extra"] = "search"
with announcing_compilation(print):
    assert double(1) + double(0.5) == 3
"""


def python(code, **options):
    return subprocess.check_output([sys.executable, "-c", code], text=True, **options)


@pytest.mark.parametrize(
    ("lines", "unwanted"),
    [
        ([["--help"]], HEAVY | {"pydantic"}),
        ([[name, "--help"] for name in ("reduce", "predict", "inspect", "list")], HEAVY),
    ],
)
def test_help_imports_no_heavy_library(lines, unwanted):
    code = f"import sys, ateam.cli; print([ateam.cli.main(x) for x in {lines}], *sys.modules)"
    statuses, modules = python(code).splitlines()[-1].split("]")
    assert set(statuses) <= set("[0, ")
    assert not unwanted & set(modules.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(ateam, command):
    status, out, _ = ateam(f"{command} --help")
    assert status == 0 and out.startswith(f"usage: ateam {command}")


@pytest.fixture
def run_read_only(tmp_path):
    """Runs a kernel whose folder takes no cache, even from root: a file is in the way."""
    (tmp_path / "installed").mkdir()
    (tmp_path / "installed/extra.py").write_text(KERNEL)
    (tmp_path / "installed/__pycache__").touch()
    inherited = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}

    def run(home):
        homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / home))
        return python(FIRST_RUN, cwd=tmp_path, env=inherited | homes)

    return run


def test_a_read_only_install_compiles_once_and_says_so_once(run_read_only):
    assert run_read_only("home").count("This happens once") == 1
    assert run_read_only("home") == ""


def test_with_nowhere_to_keep_them_kernels_still_run_and_the_remedy_is_named(run_read_only):
    assert "NUMBA_CACHE_DIR" in run_read_only("installed/__pycache__")


def test_each_slow_part_is_announced_once_by_its_name_and_small_kernels_are_not():
    remarks = []
    with announcing_compilation(remarks.append):
        for module in (
            "ateam.evaluators.nearest.leads",
            *2 * [rebuild.__module__, grow.__module__],
        ):

            def nothing():
                pass

            nothing.__module__ = module
            numba.njit(nothing)()
    assert [remark.split()[2] for remark in remarks] == ["search", "tree"]


def test_python_and_the_command_give_one_version(ateam):
    assert ateam("--version").out == python("import ateam; print('ateam', ateam.__version__)")
