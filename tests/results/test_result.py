import json
import pickle

import numpy as np
import pandas as pd
import pytest

import ateam
from tests.people import QUICK, people, read_cells, saved

FRAME = people()
X, y = FRAME.drop(columns="plan"), FRAME.plan


@pytest.fixture(scope="module")
def result():
    return ateam.reduce(X.set_axis(X.index + 100), y, effort="fast", workers=1)


def test_the_table_is_the_kept_part_of_the_frame(result):
    expected = FRAME.set_axis(X.index + 100).iloc[result.rows][[*result.columns, "plan"]]
    pd.testing.assert_frame_equal(result.table, expected)
    assert X.columns[result.column_positions].tolist() == result.columns
    assert "id" not in result.columns


def test_labels_in_a_one_column_frame_keep_its_name():
    assert ateam.reduce(X, FRAME[["plan"]], **QUICK).table.columns[-1] == "plan"


def test_the_summary_sets_the_estimate_beside_the_full_table_and_random_rows(result):
    for score in (result.estimate.reduced, result.estimate.full, result.estimate.random):
        assert f"{score:.1%}" in str(result)
    assert f"Kept {len(result.rows)} of 90 rows" in str(result)
    assert "Set aside: id" in str(result)


def test_without_an_estimate_the_search_score_is_called_optimistic():
    result = ateam.reduce(X, y, **QUICK)
    assert result.estimate is None
    assert "optimistic" in str(result)


def test_the_history_has_the_final_search(result):
    history = result.history
    assert len(history) and history.best_cost.is_monotonic_decreasing
    assert sum(counts["jobs"] for counts in result.agents.values()) > 0


def test_another_frontier_point_is_taken_without_a_search(result, tmp_path, monkeypatch):
    monkeypatch.setattr("ateam.reduction.reducer.Reducer.run", None)
    for index, point in enumerate(result.frontier):
        other = result.at(index)
        assert (len(other.rows), len(other.columns)) == (point.rows, point.columns)
        assert (other.estimate is not None) == point.chosen
    loaded = ateam.load((first := result.at(0)).save(tmp_path))
    assert np.array_equal(loaded.predict(X), first.predict(X))
    with pytest.raises(ateam.InputError, match="Reduce again with max_rows=90"):
        loaded.at(-1)
    with pytest.raises(ateam.InputError, match="points run from 0"):
        result.at(99)


def test_a_notebook_shows_users_text_as_text():
    hostile = ateam.reduce(X[["size"]].add_prefix("<b>"), "<i>" + y, **QUICK)._repr_html_()
    assert "&lt;b&gt;size" in hostile and "&lt;i&gt;gold" in hostile
    assert "<b>" not in hostile and "<i>" not in hostile


def test_a_file_a_frame_and_the_estimator_give_one_answer(tmp_path, capsys):
    path = saved(FRAME, tmp_path / "t.csv")
    results = [ateam.reduce(*given, **QUICK) for given in ((path,), (X, y), (FRAME, "plan"))]
    fitted = ateam.ReducedClassifier(max_rows=9, effort="fast").fit(X, y)
    for result in results:
        assert result.rows.tolist() == fitted.rows_.tolist()
        assert result.column_positions.tolist() == fitted.columns_.tolist()
    assert capsys.readouterr() == ("", "")


def test_rows_count_those_without_a_label_too(tmp_path):
    frame = FRAME.assign(plan=y.where(y.index % 2 == 1, ""))
    result = ateam.reduce(saved(frame, tmp_path / "t.csv"), out=tmp_path / "out", **QUICK)
    expected = frame.iloc[result.rows][[*result.columns, "plan"]].reset_index(drop=True)
    pd.testing.assert_frame_equal(read_cells(tmp_path / "out/reduced.csv"), expected)
    assert json.loads((tmp_path / "out/result.json").read_text())["table"]["rows"] == 90


def test_tiny_classes_infinities_and_huge_values_work(tmp_path):
    frame = FRAME.assign(wild=["inf", "-inf", "1e308"] * 30, plan=["a", "b", "b", *y[3:]])
    result = ateam.reduce(frame, "plan", out=tmp_path, effort="fast", workers=1, keep="wild")
    assert set(result.table.plan) == set(frame.plan)
    assert np.isfinite(result.predict_proba(frame)).all()
    assert (tmp_path / "report.html").exists()


def test_a_later_change_to_the_frame_does_not_reach_the_result(tmp_path):
    frame = X.copy()
    result = ateam.reduce(frame, y, **QUICK)
    frame.loc[:, :] = "changed"
    assert "changed" not in (result.save(tmp_path) / "reduced.csv").read_text("utf-8")


def test_a_result_can_be_sent_to_another_process(result):
    assert np.array_equal(pickle.loads(pickle.dumps(result)).predict(X), result.predict(X))


def test_a_lone_surrogate_is_spelt_out_in_the_table_and_still_predicted(tmp_path):
    """os.fsdecode makes such texts of file names that are not UTF-8."""
    labels = np.array(["a\udcff", "b"] * 20, object)
    frame = pd.DataFrame({0: labels}, dtype=object).set_axis(pd.Index(["c\udcff"], object), axis=1)
    result = ateam.reduce(frame, labels, out=tmp_path, **QUICK)
    loaded = ateam.load(tmp_path)
    for table in (read_cells(tmp_path / "reduced.csv"), loaded.table):
        assert set(table[r"c\udcff"]) == set(table["class"]) == {r"a\udcff", "b"}
    assert set(result.table["class"]) == {r"a\udcff", "b"}
    assert loaded.predict(frame).tolist() == labels.tolist()
