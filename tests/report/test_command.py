import shlex

import numpy as np
import pytest

import ateam
from ateam.cli import main
from tests.report.samples import nasty_table, record_in, text_of

ODD_NAMES = ['a,"b"', "$(c) 'd'", "-e", "the class"]


def test_the_command_repeats_the_run_whatever_the_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nasty_table().set_axis(ODD_NAMES, axis=1).to_csv("-my table;.csv", index=False)
    settings = {
        "keep": ODD_NAMES[:2],
        "ignore": "-e",
        "target": "the class",
        "agents": ["tabu-rows", {"use": "annealing"}],
        "classifier": {"use": "1nn"},
        "max_rows": 0.05,
        "estimate": False,
        "bar_suspects": True,
        "effort": "fast",
        "seed": 3,
    }
    ateam.reduce("-my table;.csv", out="first", workers=1, **settings)
    program, *words = shlex.split(text_of(tmp_path / "first", "code"))
    assert program == "ateam"
    assert not main([*words, "--quiet"])
    first, again = record_in(tmp_path / "first"), record_in(tmp_path / "again")
    assert again["settings"] == first["settings"] | {"workers": None}
    assert again["rows"] == first["rows"]


def test_a_table_given_in_python_gets_the_call_that_repeats_it(tmp_path):
    table, groups = nasty_table(), np.arange(120) // 2
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    result = ateam.reduce(X, y, groups=groups, effort="fast", estimate=False, seed=2).at(-1)
    call = text_of(result.save(tmp_path), "code")
    assert call.startswith("ateam.reduce(X, y, groups=groups, ")
    again = eval(call, {"ateam": ateam, "X": X, "y": y, "groups": groups})
    assert again.record.fingerprint == result.record.fingerprint


@pytest.mark.parametrize(("more", "promise"), [({}, True), ({"time": 50}, False)])
def test_only_a_run_that_ignores_the_clock_is_promised_to_repeat(tmp_path, more, promise):
    ateam.reduce(
        nasty_table(), target=4, out=tmp_path, effort="fast", max_rows=3, estimate=False, **more
    )
    assert ("gives the same answer" in (tmp_path / "report.html").read_text("utf-8")) == promise
