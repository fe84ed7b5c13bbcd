"""Cells: what they see, when they run, and what is left of them."""

import json
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.tree import DecisionTreeClassifier

import ateam
from ateam.cli import main
from ateam.report import write_report
from ateam.studies.plan import Plan
from tests.studies import parts
from tests.studies.parts import FailsWhile, Interrupts, Spy


def timeless(study):
    return study.cells.drop(columns="cpu_seconds")


def test_the_full_table_scores_as_in_scikit_learn_on_the_documented_folds(run):
    cells = run(["full"], data=["sklearn:wine"], folds=5, repeats=2, fold_seed=3).cells
    model = make_pipeline(MinMaxScaler(clip=True), KNeighborsClassifier(1))
    for repeat in (0, 1):
        folds = StratifiedKFold(5, shuffle=True, random_state=3 + repeat)
        expected = cross_val_score(model, *load_wine(return_X_y=True), cv=folds)
        assert cells.score[cells.repeat == repeat].tolist() == pytest.approx(expected)


def test_there_is_a_line_for_every_combination_and_an_own_classifier_runs_once(run):
    methods = [
        {"use": "random", "sweep": {"size": [6, 9]}},
        {"use": "full", "classifier": DecisionTreeClassifier()},
    ]
    study = run(methods, classifiers=["1nn", "naive-bayes"], seeds=[4, 5], repeats=2)
    assert len(study.cells) == (2 * 2 + 1) * 2 * 2 * 3
    drawn = study.cells[study.cells.method != "full"]
    assert (drawn.rows == drawn["sweep.rows.size"]).all()
    assert (drawn.row_share == drawn.rows / 100).all()
    assert [len(each.mean_ranks) for each in study.record.comparisons] == [3, 3]
    assert "Classified by DecisionTreeClassifier: full." in str(study)


def test_methods_see_the_same_training_rows_scaled_by_those_alone(run, tmp_path):
    values = np.r_[np.arange(29.0), 1e6]
    pd.DataFrame({"x": values / 7, "y": ["a", "b"] * 15}).to_csv(tmp_path / "t.csv", index=False)
    run([{"use": Spy, "sweep": {"tag": [1, 2]}}], data=[str(tmp_path / "t.csv")])
    firsts, seconds = Spy.seen[::2], Spy.seen[1::2]
    for first, second in zip(firsts, seconds, strict=True):
        assert len(first) == 20 and np.array_equal(first.scaled, second.scaled)
    # The outlier squeezes the other values only in the two folds that train on it.
    assert sorted(np.median(table.scaled) > 0.1 for table in firsts) == [False, False, True]


def test_no_fold_parts_a_group(tmp_path):
    frame = pd.DataFrame({"x": np.arange(60) % 7, "who": np.arange(60) // 5, "y": [0, 1] * 30})
    frame.to_csv(file := tmp_path / "t.csv", index=False)
    plan = Plan({"data": [{"source": str(file), "groups": "who"}], "methods": "full", "folds": 4})
    for planned in plan.cells(*plan.sources[0]):
        train, test = planned.cell.data.split(0, planned.place.fold)
        assert len(test) and not set(frame.who[train]) & set(frame.who[test])


@pytest.mark.parametrize(("first", "n_columns"), [("columns", 2), ("rows", 4)])
def test_a_chain_hands_on_what_its_first_rival_left(run, first, n_columns):
    cells = run([{"rows": Spy, "columns": {"use": "relieff", "size": 2}, "first": first}]).cells
    assert {table.n_columns for table in Spy.seen} == {n_columns}
    assert set(cells["columns"]) == {2}


def test_other_libraries_methods_plug_in_by_import_path(run):
    selector = {"use": "sklearn.feature_selection.SelectKBest", "k": 1}
    cells = run(["imblearn.under_sampling.NearMiss", selector]).cells.groupby("method")
    assert cells.rows.max().to_dict() == {"NearMiss": 99, "SelectKBest(k=1)": 100}
    assert cells["columns"].max().tolist() == [4, 1]


def test_only_missing_or_changed_cells_run_again(run):
    run([Spy])
    assert run([{"use": Spy, "name": "renamed"}], effort="thorough").record.reused == 3
    assert len(Spy.seen) == 3
    assert run([Spy], seeds=[0, 1]).record.reused == 3
    assert run([{"use": Spy, "tag": 1}]).record.reused == 0
    assert run([Spy], metric="f1_macro").record.reused == 0
    assert run([Spy], fold_seed=1).record.reused == 0
    assert run([Spy]).record.reused == 3
    assert run([Spy], overwrite=True).record.reused == 0


def test_changed_data_and_changed_code_run_again(run, tmp_path):
    data, code = tmp_path / "t.csv", tmp_path / "mine.py"
    data.write_text("x,y\n" + "1,a\n2,b\n" * 6)
    code.write_text("from tests.studies.parts import Spy\nclass Mine(Spy): pass\n")

    def reused():
        return run(["full", f"{code}:Mine"], data=[str(data)]).record.reused

    assert (reused(), reused()) == (0, 6)
    code.write_text(code.read_text() + "# changed\n")
    assert reused() == 3
    data.write_text(data.read_text().replace("2", "3"))
    assert reused() == 0


def test_a_failed_cell_is_recorded_and_is_tried_again(run, tmp_path):
    (switch := tmp_path / "switch").touch()
    methods = [{"use": FailsWhile, "file": str(switch), "name": "flaky"}, "cnn"]
    study = run(methods)
    assert study.cells.error.dropna().tolist() == ["RuntimeError: out of luck"] * 3
    assert study.record.failed == 3 and list(study.record.comparisons[0].mean_ranks) == ["cnn"]
    assert "| flaky | failed |" in str(study)
    switch.unlink()
    record = run(methods).record
    assert (record.failed, record.reused) == (0, 3)


def test_where_every_cell_failed_no_table_speaks_of_sites(run):
    summary = str(run([{"clustering": {"use": "ss", "size": 30}, "max_rows": 6}]))
    assert "failed" in summary and "sites" not in summary


def test_an_interrupt_is_no_failed_cell_and_says_what_is_saved(run):
    with pytest.raises(KeyboardInterrupt) as raised:
        run(["full", Interrupts])
    assert "1 of 6 cells are saved" in raised.value.__notes__[0]


def test_killed_half_way_and_run_again_it_gives_the_same_tables(tmp_path):
    (switch := tmp_path / "switch").touch()
    stalls = {"use": f"{parts.__file__}:StallsWhile", "file": str(switch), "name": "stalls"}
    methods = [{"use": "ateam", "max_rows": 6}, "cnn", stalls, "ib2"]
    config = {"data": "sklearn:iris", "methods": methods, "folds": 2, "effort": "fast"}
    (file := tmp_path / "e.yaml").write_text(json.dumps(config | {"workers": 1}))
    command = ["run", str(file), "--out", str(tmp_path / "killed")]
    with subprocess.Popen([sys.executable, "-m", "ateam", *command]) as child:
        try:
            while not switch.read_text() and child.poll() is None:
                time.sleep(0.05)
        finally:
            child.kill()
    with (tmp_path / "killed/.ateam/checkpoint/cells.jsonl").open("a") as journal:
        journal.write('{"key": "cut sho')
    switch.unlink()
    assert main(command) == 0
    killed, whole = ateam.read_study(command[-1]), ateam.run_experiment(file, tmp_path / "whole")
    assert (killed.record.reused, whole.record.reused) == (2, 0)
    assert timeless(killed).equals(timeless(whole))
    assert str(killed).partition("## CPU")[0] == str(whole).partition("## CPU")[0]
    assert (killed.folder / "report.html").exists() and not (killed.folder / ".ateam").exists()


def test_processes_and_ray_give_the_table_of_one_worker(run, two_nodes, tmp_path):
    (switch := tmp_path / "switch").touch()
    failing = {"use": f"{parts.__file__}:FailsWhile", "file": str(switch)}
    methods = [{"use": "ateam", "max_rows": 6}, "cnn", failing]
    alone = timeless(run(methods))
    assert timeless(run(methods, "processes", workers=2)).equals(alone)
    assert timeless(run(methods, "ray", workers=2, ray=two_nodes)).equals(alone)


def test_sites_send_rows_or_classifiers(run):
    methods = [
        "full",
        {"use": "full", "name": "meta", "sites": {"combine": "stacking"}},
        {"use": "random", "size": 4, "name": "four"},
        {"use": "ateam", "max_rows": 12},
    ]
    study = run(methods, classifiers="tree", sites={"count": 2}, metric="roc_auc_ovr")
    means = study.cells.groupby("method")[["score", "rows", "bytes"]].mean()
    assert means.rows[["full", "meta", "four"]].tolist() == [100, 0, 8] and means.rows.ateam <= 12
    assert means.score.full > 0.9 and means.bytes.four < means.bytes.full
    assert "Kilobytes that left the sites" in str(study)
    assert "keeps no rows is not shown" in write_report(study.folder).read_text("utf-8")


def test_nothing_but_an_experiments_own_files_is_replaced_unasked(run, tmp_path):
    summary = run(["full"]).folder / "summary.md"
    summary.write_text("my notes")
    with pytest.raises(ateam.InputError, match=r"summary\.md is not as an experiment left it"):
        run(["full"])
    assert summary.read_text() == "my notes"
    (other := tmp_path / "other").mkdir()
    (other / "results.csv").write_text("mine")
    with pytest.raises(ateam.InputError, match=r"already holds a file called results\.csv"):
        run(["full"], "other")
    (other / "result.json").write_text('{"format": 1, "kind": "reduction"}')
    with pytest.raises(ateam.InputError, match="no experiment"):
        run(["full"], "other")
    assert run(["full"], "other", overwrite=True).record.cells == 3
