import shlex
from typing import NamedTuple

import pytest

from ateam.cli import main
from tests.people import people, saved


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def ateam(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds t.csv."""
    monkeypatch.chdir(tmp_path)
    saved(people(), "t.csv")
    return lambda line: Ran(main(shlex.split(line)), *capsys.readouterr())
