"""`ateam sites`, and the commands that use its folder."""

import json

import pandas as pd
import pytest

import ateam
from ateam.cli import main
from ateam.results.folder import locked
from tests.sites.parts import frame_of, reduced, three_sites, written

QUICK = ["--effort", "fast", "--workers", "1", "--scaling", "min-max", "--max-rows", "24"]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return [path.name for path in written(three_sites(), tmp_path)]


@pytest.mark.parametrize("columns", ["vote", "own"])
def test_the_folder_predicts_and_reports_without_the_sites(files, columns, tmp_path, capsys):
    assert main(["sites", *files, "--out", "out", "--json", "--columns", columns, *QUICK]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == json.loads((tmp_path / "out/result.json").read_text())
    assert (printed["format"], printed["kind"]) == (1, "sites")
    assert printed["table"] == {"rows": 450, "columns": 4, "classes": 3, "target": "animal"}
    kept = pd.read_csv("out/reduced.csv")
    assert list(kept) == [*printed["columns"], "animal"]
    assert len(kept) == sum(len(site["rows"]) for site in printed["sites"])

    new = frame_of(90, seed=7)
    expected = reduced(files, columns=columns).predict(new).tolist()
    for name in (*files, "out/report.html"):
        (tmp_path / name).unlink()
    new[printed["columns"][::-1]].to_csv("new.csv", index=False)
    assert main(["predict", "out", "new.csv"]) == 0
    assert capsys.readouterr().out.split() == ["prediction", *expected]
    assert main(["report", "out"]) == 0
    assert "site2.csv" in (tmp_path / "out/report.html").read_text()


def test_a_yaml_file_names_sites_beside_itself_and_flags_win(files, tmp_path, capsys):
    (tmp_path / "plans").mkdir()
    (tmp_path / "plans/run.yaml").write_text(
        "sites: [../site1.csv, ../site2.csv]\ncolumns: own\ncombine: stacking\n"
    )
    options = ["--config", "plans/run.yaml", "--combine", "vote", *QUICK]
    assert main(["sites", "--out", "out", *options]) == 0
    assert "travelled from 2 sites" in capsys.readouterr().out
    result = ateam.load("out")
    assert (list(result.rows), result.record.combine) == (files[:2], "vote")


def test_a_saved_result_is_replaced_only_when_asked_and_leaves_no_old_model(files, tmp_path):
    reduced(files, columns="own").save("out")
    with pytest.raises(ateam.InputError, match="already holds a result"):
        reduced(files, out="out")
    reduced(files, out="out", overwrite=True)
    models = {path.name for path in (tmp_path / "out").glob("ateam-model*")}
    assert models == {"ateam-model.json", "ateam-model.npz"}


def test_a_damaged_folder_is_bad_input(files, tmp_path, capsys):
    reduced(files, out="out")
    (tmp_path / "out/ateam-sites.json").write_text("{}")
    assert main(["predict", "out", files[0]]) == 2
    assert "damaged: ateam-sites.json" in capsys.readouterr().err


def test_a_sites_own_file_and_a_folder_in_use_are_refused(files, tmp_path, capsys):
    (tmp_path / files[0]).rename("reduced.csv")
    assert main(["sites", "reduced.csv", *files[1:], "--out", ".", "--overwrite"]) == 2
    with locked(tmp_path / "out"):
        assert main(["sites", *files[1:], "--out", "out"]) == 2
    said = capsys.readouterr().err
    assert "overwrite its own input" in said and "Another run" in said


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "two sites or more"),
        ("./site1.csv", "given for 2 sites"),
        ("site9.csv", "site9.csv: There is no file"),
        ("site2.csv --max-rows 5", "6 are needed"),
        ("site2.csv --target kind", "site1.csv: There is no column 'kind'"),
        ("site2.csv --ignore animal", "it is the target"),
        ("site2.csv --columns own --combine pool", "same columns"),
        ("site2.csv --resources a,b", "they need ray"),
        ("site2.csv --resources a --ray local", "2 sites, but resources names 1"),
        ("site2.csv --method cnm", "'cnn'"),
        ("site2.csv --method cnn --max-rows 9", "only the method ateam"),
        ("site2.csv --method meta-learning", "Give compare"),
        ("site2.csv --compare --no-estimate", "compare needs"),
        ("site2.csv --search columns", "search"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_nothing(files, words, message, tmp_path, capsys):
    assert main(["sites", "site1.csv", *words.split(), "--out", "out", "--workers", "1"]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
