import pickle

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from ateam import AttributeSelector, InputError, InstanceSelector
from ateam.distances import nearest_rows
from tests.samples import blobs, encoded

X, Y = blobs(150)


@pytest.fixture
def frame():
    table = pd.DataFrame(X, columns=list("abcde"), index=np.arange(150)[::-1] * 2)
    table = table.astype({"a": "float32"}).assign(word=pd.Categorical(["x", "y"] * 75))
    return table, pd.Series(Y, table.index, name="kind")


def test_kept_rows_come_back_as_they_were_given(frame):
    table, labels = frame
    sampler = InstanceSelector(max_rows=0.1, effort="fast")
    rows, kept_labels = sampler.fit_resample(table, labels)
    assert 3 <= len(rows) <= 15 and np.all(np.diff(sampler.sample_indices_) > 0)
    pd.testing.assert_frame_equal(rows, table.iloc[sampler.sample_indices_])
    pd.testing.assert_series_equal(kept_labels, labels.iloc[sampler.sample_indices_])
    assert sampler.scaling_ == "min-max"


def test_kept_columns_come_back_as_they_were_given(frame):
    table, labels = frame
    selector = AttributeSelector(max_columns=3, keep="word", effort="fast").fit(table, labels)
    restored = pickle.loads(pickle.dumps(selector))
    pd.testing.assert_frame_equal(restored.transform(table), table[["a", "b", "word"]])
    assert selector.get_feature_names_out().tolist() == ["a", "b", "word"]


def test_rows_are_chosen_for_the_distances_that_the_next_step_sees():
    """A checkerboard of two wide columns, among narrow noise that scaling would blow up."""
    rng = np.random.default_rng(0)
    values = np.c_[rng.uniform(0, 300, (600, 2)), rng.normal(size=(600, 8))]
    labels = (values[:, :2] // 100).sum(axis=1) % 2

    def score(**parameters):
        sampler = InstanceSelector(max_rows=30, effort="fast", **parameters)
        pipeline = make_sampling_pipeline(sampler, KNeighborsClassifier(1))
        return cross_val_score(pipeline, values, labels, cv=2).mean()

    assert score() > max(0.85, score(scaling="min-max") + 0.1)


def test_as_given_keeps_the_numbers_proportions_despite_an_outlier():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(300, 3)) * [1, 5, 20] + [0, 1e6, -50]
    values[0, 0] = 1e9
    table = encoded(values, np.arange(300) % 2, scaling="as-given")
    assert table.features[1:] - table.features[1] == pytest.approx(values[1:] - values[1], abs=1e-3)
    ours = nearest_rows(table, table, skip=np.arange(300))[0]
    theirs = KNeighborsClassifier(1).fit(values, table.labels).kneighbors()[1]
    assert np.mean(ours == theirs) > 0.98


def test_both_selectors_in_one_pipeline_under_grid_search():
    steps = AttributeSelector(effort="fast"), InstanceSelector(effort="fast")
    pipeline = make_sampling_pipeline(*steps, KNeighborsClassifier(1))
    grid = {"instanceselector__max_rows": [3, 6]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise").fit(X, Y)
    assert search.best_score_ > 0.9
    assert search.best_estimator_[-1].n_samples_fit_ <= 6
    assert search.best_estimator_[-1].n_features_in_ < 5


def test_scikit_learns_pipeline_takes_the_column_selector_and_refuses_the_sampler():
    pipeline = make_pipeline(AttributeSelector(effort="fast"), KNeighborsClassifier(1))
    assert cross_val_score(pipeline, X, Y, cv=2).min() > 0.9
    with pytest.raises(TypeError, match="transform"):
        make_pipeline(InstanceSelector(), KNeighborsClassifier(1)).fit(X, Y)


def test_a_selector_cannot_be_made_to_search_what_it_does_not_hand_on():
    with pytest.raises(InputError, match="searches only rows"):
        InstanceSelector(options={"search": "both"}).fit(X, Y)
