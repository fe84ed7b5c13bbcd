import io
import json
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from ateam import load
from ateam.classifiers import PRESETS
from tests.people import people, read_cells, saved

QUICK = "--out out --effort fast --workers 1 --max-rows 9"


def test_reduce_prints_its_result_alone_as_json_and_keeps_cells_as_they_were(ateam):
    status, out, _ = ateam(f"reduce t.csv {QUICK} --keep zip,joined --json --verbose")
    record = json.loads(out)
    assert status == 0 and record == json.loads(Path("out/result.json").read_text())
    assert record["format"] == 1 and record["search_score"] > 0.5
    assert record["table"] == {"rows": 90, "columns": 5, "classes": 3, "target": "plan"}
    assert {"metric", "reduced", "full", "random"} <= set(record["estimate"])
    assert all(set(counts) == {"jobs", "improvements"} for counts in record["agents"].values())
    assert record["rows"] == sorted(record["rows"]) and len(record["rows"]) <= 9
    expected = people().iloc[record["rows"]][[*record["columns"], "plan"]]
    pd.testing.assert_frame_equal(read_cells("out/reduced.csv"), expected.reset_index(drop=True))
    assert sorted(path.name for path in Path("out").iterdir()) == sorted(
        [*record["files"], "result.json"]
    )


def test_the_summary_says_which_column_is_the_target_and_why(ateam):
    assert "Target: plan (the last column; 3 classes)" in ateam(f"reduce t.csv {QUICK}").out
    assert "Target: town (3 classes)" in ateam(f"reduce t.csv {QUICK} --target 3 --overwrite").out


def test_flags_win_over_the_file(ateam):
    Path("c.yaml").write_text("max-rows: 4\nseed: 7\nestimate: true\nignore: [zip]")
    record = json.loads(ateam(f"reduce t.csv {QUICK} --config c.yaml --no-estimate --json").out)
    assert (record["settings"]["max_rows"], record["settings"]["seed"]) == (9, 7)
    assert record["estimate"] is None and record["set_aside"]["zip"] == "ignored"


def test_a_classifier_takes_parameters_after_its_flag(ateam):
    ateam(f"reduce t.csv {QUICK} --no-estimate --classifier '{{use: knn, n_neighbors: 3}}'")
    assert load("out").model.classifier.n_neighbors == 3


@pytest.mark.parametrize("suffix", ["tsv", "xlsx", "parquet"])
def test_the_reduced_table_has_the_inputs_format(ateam, suffix):
    write, read = {
        "tsv": (partial(people().to_csv, sep="\t", index=False), pd.read_table),
        "xlsx": (
            partial(people().to_excel, index=False),
            partial(pd.read_excel, engine="openpyxl"),
        ),
        "parquet": (people().to_parquet, pd.read_parquet),
    }[suffix]
    write(f"t.{suffix}")
    record = json.loads(ateam(f"reduce t.{suffix} {QUICK} --no-estimate --json").out)
    assert list(read(f"out/reduced.{suffix}")) == [*record["columns"], "plan"]
    answers = ateam(f"predict out out/reduced.{suffix}").out.split()[1:]
    assert answers == people().plan[record["rows"]].tolist()


def test_predict_prints_csv_with_the_labels_spelling(ateam):
    ateam(f"reduce t.csv {QUICK} --no-estimate")
    new = people(40, seed=1)
    saved(new.drop(columns=["id", "plan"]), "new.csv")
    expected = load("out").predict(new).tolist()
    assert ateam("predict out new.csv") == (0, "\n".join(["prediction", *expected, ""]), "")
    assert set(expected) == {"01", "02", "gold"}
    table = read_cells(io.StringIO(ateam("predict out new.csv --probabilities").out))
    assert list(table) == ["prediction", "p(01)", "p(02)", "p(gold)"]


def test_predict_says_what_it_skipped_and_asks_before_it_runs_code(ateam):
    own = "--classifier sklearn.naive_bayes:GaussianNB --stop '{use: jobs, count: 1}'"
    ateam(f"reduce t.csv {QUICK} --no-estimate --scaling standard --population 1 {own}")
    Path("new.csv").write_bytes(b"Customers\n" + Path("t.csv").read_bytes())
    status, out, err = ateam("predict out new.csv")
    assert (status, out) == (2, "") and "--allow-code" in err
    status, out, err = ateam("predict out new.csv --allow-code")
    assert (status, out.count("\n")) == (0, 91) and "skipped: 1, from 'Customers'" in err


def test_users_text_is_no_formula_in_predictions_and_no_code_on_the_terminal(ateam):
    frame = people().replace({"plan": {"gold": "=1+1", "02": "-2"}})
    saved(frame.rename(columns={"plan": "\x1b[2J[bold]"}), "t.csv")
    shown = ateam(f"reduce t.csv {QUICK} --no-estimate").out + ateam("inspect t.csv").out
    assert "\x1b" not in shown and shown.count("\\x1b[2J[bold]") == 2
    assert set(ateam("predict out t.csv").out.split()[1:]) == {"01", "-2", "'=1+1"}


def test_inspect_shows_each_columns_kind(ateam):
    lines = [" ".join(line.split()) for line in ateam("inspect t.csv").out.splitlines()]
    assert {"id set aside: id", "size number 0", "town category (3) 0", "joined date 0"} < {*lines}
    facts = json.loads(ateam("inspect t.csv --json --categorical zip --groups town").out)
    assert facts["table"] == {"rows": 90, "columns": 5, "classes": 3, "target": "plan"}
    assert facts["set_aside"] == {"id": "id", "town": "groups"}
    assert [column["kind"] for column in facts["columns"]] == ["number", "category", "date"]


def test_outliers_puts_a_wrong_label_first(ateam):
    frame = people()
    frame.loc[7, ["size", "town", "plan"]] = "2.4", "New York", "01"
    saved(frame, "t.csv")
    (first,) = json.loads(ateam("outliers t.csv --top 1 --json").out)["suspects"]
    assert (first["row"], first["likely_label"]) == (7, "gold")
    assert ateam("outliers t.csv --top 0.1 --csv").out.count("\n") == 10
    assert first["reason"] in ateam("outliers t.csv").out


def test_list_shows_each_part_with_its_settings(ateam):
    listed = json.loads(ateam("list --json").out)
    assert {"agents", "classifiers", "clusterings", "row baselines"} < set(listed)
    assert list(listed["classifiers"]) == list(PRESETS)
    assert all(part["about"] for parts in listed.values() for part in parts.values())
    shown = ateam("list classifiers").out
    assert "n_neighbors: 5" in shown and "tabu-rows" not in shown


def test_a_published_file_goes_through_reduce_and_predict(ateam, data):
    for path in sorted((data / "as-published").iterdir()):
        target = {"titanic.csv": "--target Survived", "FilterTest.arff": "--target 2"}
        line = f"reduce {path} {QUICK} --overwrite --no-estimate --json {target.get(path.name, '')}"
        record = json.loads(ateam(line).out)
        answers = ateam(f"predict out {path}").out.splitlines()[1:]
        assert len(answers) == record["table"]["rows"] and set(answers) <= set(record["classes"])
        (reduced,) = Path("out").glob("reduced.*")
        of_kept = ateam(f"predict out {reduced}").out.splitlines()[1:]
        assert of_kept == [answers[row] for row in record["rows"]]
