import logging
import os
import pickle
import random
import threading
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context, get_config
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ateam import InputError, ReducedClassifier
from ateam.reduction.training import Training
from tests.samples import blobs

X, Y = blobs(150)


def quick(**parameters):
    return ReducedClassifier(**{"max_rows": 9, "effort": "fast", **parameters})


@pytest.fixture
def people():
    """Only `colour` and `age` matter. The index is not the rows' positions."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "id": np.arange(200),
            "noise": rng.normal(size=200),
            "colour": rng.choice(["red", "green", "blue"], 200),
            "age": rng.choice([20.0, 25, 60, 65], 200),
            "code": rng.integers(3, size=200),
        },
        index=rng.permutation(200) + 1000,
    )
    frame.iloc[::9, 1] = np.nan
    return frame, ((frame.colour == "red") & (frame.age > 40)).map({True: "ill", False: "well"})


def test_a_raw_frame_is_reduced_to_the_columns_that_matter(people):
    frame, labels = people
    model = ReducedClassifier().fit(frame[:150], labels[:150])
    kept = model.feature_names_in_[model.columns_].tolist()
    assert {"colour", "age"} <= set(kept) and len(kept) <= 3
    assert model.n_features_in_ == 5
    assert model.classes_.tolist() == ["ill", "well"]
    assert np.all(np.diff(model.rows_) > 0) and len(model.rows_) <= 16
    assert model.score(frame[150:], labels[150:]) == 1
    assert (model.predict(frame[kept[::-1]]) == model.predict(frame)).all()
    with pytest.raises(InputError, match="lack the column 'age'"):
        model.predict(frame.drop(columns="age"))


def test_the_frontier_ends_with_the_full_table_and_marks_the_choice():
    model = ReducedClassifier(effort="fast").fit(X, Y)
    *rungs, full = model.frontier_
    assert (full.max_rows, full.rows, full.columns) == (None, *X.shape)
    assert rungs and all(point.rows <= point.max_rows for point in rungs)
    (chosen,) = [point for point in model.frontier_ if point.chosen]
    assert (chosen.rows, chosen.columns) == (len(model.rows_), len(model.columns_))
    assert quick().fit(X, Y).frontier_ == []


@pytest.mark.parametrize("classifier", ["1nn", "tree", LogisticRegression()])
def test_probabilities_agree_with_answers(classifier):
    model = quick(classifier=classifier, options={"stop": [{"use": "jobs", "count": 1}]})
    shares = model.fit(X, np.array(["c", "a", "b"])[Y]).predict_proba(X)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert (model.classes_[shares.argmax(axis=1)] == model.predict(X)).all()


@pytest.mark.parametrize("keep", ["noise", ["noise"], 1, [1], np.arange(5) == 1])
def test_columns_are_given_by_name_position_or_mask(people, keep):
    assert 1 in quick(keep=keep).fit(*people).columns_


def test_ignored_and_categorical_columns(people):
    model = quick(ignore=[2], keep="code", categorical=[4]).fit(*people)
    assert 2 not in model.columns_
    assert model.model_.kept.columns[-1].kind == "category"


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"keep": [5]}, "from 0 to 4"),
        ({"ignore": -1}, "from 0 to 4"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"random_state": "seven"}, "random_state"),
        ({"max_rows": 2}, "3 are needed"),
        ({"effort": "huge"}, "effort"),
        ({"options": {"populaton": 3}}, "Did you mean 'population'"),
        ({"options": {"target": 1}}, "labels as y"),
        ({"options": "fast"}, "dict of settings"),
    ],
)
def test_a_bad_parameter_is_named_at_fit_and_leaves_no_model(parameters, message):
    model = quick(**parameters)
    with pytest.raises(InputError, match=message):
        model.fit(X, Y)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_random_state_may_be_a_seed_a_generator_or_none():
    def rows(random_state):
        model = quick(random_state=random_state).fit(*blobs(300, spread=1.5))
        return model.rows_.tolist()

    assert rows(np.int64(1)) == rows(1) != rows(2)
    assert rows(np.random.RandomState(1)) == rows(np.random.RandomState(1))
    assert rows(np.random.default_rng(1)) != rows(np.random.default_rng(2))
    assert rows(None) != rows(None)


def test_n_jobs_changes_no_answer():
    assert quick(n_jobs=-1).fit(X, Y).rows_.tolist() == quick().fit(X, Y).rows_.tolist()


def test_a_pickle_holds_only_the_kept_part():
    values, labels = blobs(4000, spread=0.3)
    model = ReducedClassifier(effort="fast").fit(values, labels)
    pickled = pickle.dumps(model)
    assert len(pickled) < values.nbytes / 20
    assert (pickle.loads(pickled).predict(values) == model.predict(values)).all()


def test_in_a_pipeline_under_cross_validation():
    assert cross_val_score(make_pipeline(StandardScaler(), quick()), X, Y, cv=3).min() > 0.85


def test_grid_search_on_two_processes_reaches_into_a_preset():
    grid = {"classifier__n_neighbors": [1, 9]}
    model = quick(classifier="knn", options={"stop": [{"use": "jobs", "count": 2}]})
    search = GridSearchCV(model, grid, cv=2, n_jobs=2, error_score="raise").fit(X, Y)
    best, count = search.best_estimator_, search.best_params_["classifier__n_neighbors"]
    assert best.model_.classifier.n_neighbors == count
    assert best.get_params()["classifier__n_neighbors"] == count
    assert model.classifier == "knn"


def test_nested_parameters_reach_a_clone_and_not_the_users_estimator():
    given = LogisticRegression()
    model = clone(quick(classifier=given)).set_params(classifier__C=5)
    assert (model.classifier.C, given.C) == (5, 1)


def test_groups_reach_the_search_through_metadata_routing(monkeypatch):
    seen, begin = [], Training.__init__

    def spy(self, table, *others):
        seen.append(len(np.unique(table.groups)))
        begin(self, table, *others)

    monkeypatch.setattr(Training, "__init__", spy)
    with config_context(enable_metadata_routing=True):
        model = quick().set_fit_request(groups=True)
        cross_validate(model, X, Y, cv=GroupKFold(2), params={"groups": np.arange(150) // 15})
    assert seen == [5, 5]


@pytest.mark.parametrize("classifier", ["1nn", "logistic"])
def test_a_fit_prints_nothing_and_changes_neither_its_input_nor_global_state(
    people, classifier, capfd, tmp_path, monkeypatch
):
    def state():
        return (
            pickle.dumps((np.random.get_state(), random.getstate())),  # noqa: NPY002
            *(list(warnings.filters), np.geterr(), get_config(), dict(os.environ)),
            *(list(logging.root.handlers), threading.enumerate(), list(tmp_path.iterdir())),
        )

    monkeypatch.chdir(tmp_path)
    frame, labels = people
    options = {"stop": [{"use": "jobs", "count": 2}]}
    model = quick(classifier=classifier, n_jobs=2, random_state=None, options=options)
    with warnings.catch_warnings(action="error"):
        before, original = state(), frame.copy()
        model.fit(frame, labels).predict(frame)
        assert state() == before
    pd.testing.assert_frame_equal(frame, original)
    assert capfd.readouterr() == ("", "")
