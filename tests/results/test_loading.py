import datetime
import json
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier

import ateam
from ateam.results.files import checksum
from tests.people import QUICK, people, saved

FRAME = people()
X, y = FRAME.drop(columns="plan"), FRAME.plan
NEW = people(200, seed=1).drop(columns="plan")
NEW.loc[:9, "town"], NEW.loc[10:19, "size"] = "Lima", ""
BRIEF = {"stop": [{"use": "jobs", "count": 2}], "population": 2, "scaling": "standard"}


@pytest.fixture(scope="module")
def result():
    return ateam.reduce(X, y, keep=["size", "town"], max_columns=2, **QUICK)


@pytest.fixture
def folder(result, tmp_path):
    return result.save(tmp_path / "out")


def edit(folder, name, **changes):
    """Change a JSON file, as someone would who also mends its checksum."""
    stored = json.loads((folder / name).read_text())
    (folder / name).write_text(json.dumps(stored | changes))
    if name != "result.json":
        listed = json.loads((folder / "result.json").read_text())["files"]
        edit(folder, "result.json", files=listed | {name: checksum(folder / name)})


@pytest.mark.parametrize(
    "classifier", ["1nn", "knn", "tree", "logistic", "rbf", RidgeClassifier(2)]
)
def test_a_saved_result_agrees_exactly_with_the_fitted_estimator(classifier, tmp_path):
    shared = {"classifier": classifier, "max_rows": 9, "effort": "fast", "keep": list(X)[1:]}
    fitted = ateam.ReducedClassifier(**shared, options=BRIEF).fit(X, y)
    path = saved(FRAME, tmp_path / "t.csv")
    ateam.reduce(path, out=tmp_path / "out", **QUICK | shared | BRIEF)
    path.unlink()
    loaded = ateam.load(tmp_path / "out", allow_code=not isinstance(classifier, str))
    new = saved(NEW[NEW.columns[::-1]], tmp_path / "new.csv")
    assert loaded.predict(new).tolist() == fitted.predict(NEW).tolist()
    if hasattr(fitted, "predict_proba"):
        assert np.array_equal(loaded.predict_proba(new), fitted.predict_proba(NEW))


def test_only_the_kept_columns_are_needed_and_a_missing_one_is_named(result, folder):
    loaded = ateam.load(folder)
    assert loaded.predict(NEW[["town", "size"]]).tolist() == result.predict(NEW).tolist()
    with pytest.raises(ateam.InputError, match="lack the column 'town'"):
        loaded.predict(NEW.drop(columns="town"))


def test_a_loaded_result_saves_the_same_files(folder, tmp_path):
    again = ateam.load(folder).save(tmp_path / "again")
    for name in ("reduced.csv", "ateam-model.json"):
        assert (again / name).read_bytes() == (folder / name).read_bytes()


@pytest.mark.parametrize(
    "classes",
    [
        np.array([3, 7], np.int8),
        np.array([False, True]),
        np.array([0.5, 1.0]),
        np.array(["01", "1"]),
        np.array([1, "a"], object),
        np.array([datetime.date(2024, 1, 1), datetime.date(2025, 1, 1)]),
        np.array(["2024-01-01", "2025-01-01"], "datetime64[s]"),
        np.array([pd.Interval(0, 1), pd.Interval(1, 2)]),
    ],
    ids=lambda classes: type(classes[0]).__name__,
)
def test_labels_come_back_with_their_type(classes, tmp_path):
    values = np.array([[0.1], [0.9], [0.2], [0.8]] * 2)
    ateam.reduce(values, classes[[0, 1] * 4], out=tmp_path, **QUICK)
    answers = ateam.load(tmp_path).predict(values[:2])
    assert (answers.dtype, answers.tolist()) == (classes.dtype, classes.tolist())


def test_the_folder_holds_no_pickle(folder):
    assert {path.suffix for path in folder.iterdir()} == {".csv", ".html", ".json", ".npz"}
    with zipfile.ZipFile(folder / "ateam-model.npz") as archive:
        for name in archive.namelist():
            assert np.load(archive.open(name), allow_pickle=False).dtype.kind in "if"


def test_pickled_arrays_are_refused(folder):
    np.savez(folder / "ateam-model.npz", values=np.array([{}]))
    edit(folder, "result.json", files={})
    with pytest.raises(ateam.InputError, match=r"damaged: ateam-model\.npz"):
        ateam.load(folder)


@pytest.mark.parametrize(
    "spec",
    [
        "own_model:Own",
        {"use": "own_model.py:Own"},
        {"use": "stacking", "members": ["knn", "own_model:Own"]},
        {"use": "stacking", "final": {"use": "own_model:Own"}},
    ],
    ids=range(4),
)
def test_code_that_a_folder_names_is_not_run_unasked(folder, tmp_path, monkeypatch, spec):
    (tmp_path / "own_model.py").write_text("open('ran', 'w').close()")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    edit(folder, "ateam-model.json", classifier=spec)
    with pytest.raises(ateam.InputError, match=r"allow-code|none of the presets"):
        ateam.load(folder)
    assert len(ateam.load(folder, classifier="1nn").predict(NEW)) == len(NEW)
    assert not (tmp_path / "ran").exists() and "own_model" not in sys.modules


def test_a_newer_format_is_refused_and_a_newer_key_is_not(folder):
    edit(folder, "result.json", added_later=1)
    assert ateam.load(folder).finished
    edit(folder, "result.json", format=2)
    with pytest.raises(ateam.InputError, match=r"format 2.*Upgrade"):
        ateam.load(folder)


@pytest.mark.parametrize("name", ["result.json", "ateam-model.json", "ateam-model.npz"])
def test_a_damaged_or_missing_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(ateam.InputError, match=f"damaged: {name}"):
        ateam.load(folder)
    (folder / name).unlink()
    with pytest.raises(ateam.InputError, match=name):
        ateam.load(folder)
