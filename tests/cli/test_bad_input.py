from pathlib import Path

import pytest

from ateam.tables import limits
from tests.people import people, saved

QUICK = "--effort fast --workers 1 --max-rows 9 --no-estimate"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("tt.csv", "no file tt.csv. Did you mean 't.csv'?"),
        (".", "is a folder"),
        ("sklearn:wines", "Did you mean 'wine'?"),
        ("t.csv --target plna", "no column 'plna'. Did you mean 'plan'?"),
        ("t.csv --target 7", "from 1 to 6"),
        ("t.csv --groups patient", "no column 'patient'"),
        ("one.csv", "only one class, 'a'"),
        ("one.csv", "the last column was taken: give --target"),
        ("header.csv", "no rows"),
        ("empty.csv", "is empty"),
        ("t.csv --target size", "'size' is continuous"),
        ("t.csv --ignore size,town,zip,joined", "No column is left"),
        ("t.csv --max-rows 2", "3 are needed"),
        ("t.csv --max-rows 0", "max_rows: give a whole count, or a share"),
        ("t.csv --max-rows 10%", "a share such as 0.1"),
        ("t.csv --max-columns 1 --keep size --keep town", "2 have to stay"),
        ("t.csv --config c.yaml", "line 2: there is no setting 'max_row'. Did you mean 'max_rows'"),
        ("t.csv --config none.yaml", "no file none.yaml"),
        ("t.csv --classifier forrest", "Did you mean 'forest'?"),
        ("t.csv --classifier '{use: knn'", "Cannot read --classifier"),
        ("t.csv --effort quick", "'fast', 'normal' or 'thorough'"),
        ("t.csv --maxrows 3", "Did you mean --max-rows?"),
        ("t.csv --ignore zip town", "'town' is one word too many"),
    ],
)
def test_reduce_names_the_cause_and_leaves_nothing_behind(ateam, given, cause):
    saved(people().assign(plan="a"), "one.csv")
    saved(people()[:0], "header.csv")
    Path("empty.csv").touch()
    Path("c.yaml").write_text("seed: 1\nmax_row: 5\n")
    status, out, err = ateam(f"reduce {given} --out new/out")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not Path("new").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("predict none t.csv", "no such folder"),
        ("predict t.csv .", "t.csv holds no result: it is a file, and a result is a folder"),
        ("predict . t.csv", "no result.json"),
        ("report .", "no result.json"),
        ("list agnets", "Did you mean 'agents'?"),
        ("outliers t.csv --top 0", "top: give a whole count"),
        ("reduce t.csv", "required: --out"),
        ("reduce t.csv --out t.csv", "a file, not a folder"),
        ("shrink t.csv", "invalid choice"),
    ],
)
def test_other_commands_name_the_cause(ateam, line, cause):
    status, out, err = ateam(line)
    assert (status, out) == (2, "")
    assert cause in err and "Traceback" not in err


def test_a_table_that_cannot_fit_in_memory_is_refused_before_it_is_made_dense(ateam, monkeypatch):
    monkeypatch.setattr(limits, "machine_memory", lambda: 2**30)
    Path("sparse").write_text("1 1:1\n0 90000:1\n" * 1000)
    status, _, err = ateam("reduce sparse --out out")
    assert status == 2 and "GiB of memory, and this machine has 1.0 GiB" in err


def test_too_many_classes_are_refused(ateam):
    rows = "".join(f"{row % 7},c{row // 2}\n" for row in range(2 * limits.MOST_CLASSES + 2))
    Path("many.csv").write_text("x,y\n" + rows)
    status, _, err = ateam("inspect many.csv")
    assert status == 2 and "10,001 classes; the limit is 10,000" in err


def test_neither_an_earlier_result_nor_the_input_is_overwritten(ateam):
    assert ateam(f"reduce t.csv --out out {QUICK}").status == 0
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    for given, cause in (
        ("t.csv --seed 1", "--overwrite"),
        ("out/reduced.csv --overwrite", "its own input"),
        ("t.csv --overwrite --target none", "no column"),
    ):
        status, _, err = ateam(f"reduce {given} --out out {QUICK}")
        assert status == 2 and cause in err
        assert {path: path.read_bytes() for path in Path("out").iterdir()} == before
