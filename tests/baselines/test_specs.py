import numpy as np
import pytest
from imblearn.combine import SMOTEENN
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler, TomekLinks
from sklearn.feature_selection import SelectKBest

from ateam.baselines import DROP3, column_method, row_method
from ateam.errors import InputError
from tests.samples import blobs, encoded

UNEVEN = encoded(np.c_[np.arange(40)], [0] * 30 + [1] * 10)


def rows_of(spec, table=UNEVEN, seed=0):
    return row_method(spec).select_rows(table, np.random.default_rng(seed)).tolist()


def columns_of(spec, table):
    return column_method(spec).select_columns(table, np.random.default_rng(0)).tolist()


def test_a_method_is_given_by_name_path_class_or_instance():
    for use in ("drop3", "ateam.baselines:DROP3", DROP3):
        assert row_method({"use": use, "neighbours": 5}) == DROP3(neighbours=5)
    assert row_method(DROP3()) == DROP3()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("dorp3", "Did you mean 'drop3'"),
        ({"use": "k-medoids", "sise": 3}, "Did you mean 'size'"),
        ({"use": "one-per-cluster", "clustering": "kcb"}, "Did you mean 'kca'"),
        ("sklearn.feature_selection.SelectKBest", "is no row method"),
        ({"use": "imblearn.under_sampling.TomekLinks", "size": 3}, "size"),
    ],
)
def test_a_wrong_spec_is_explained(spec, message):
    with pytest.raises(InputError, match=message):
        row_method(spec)


def test_a_sampler_is_seeded_and_left_unfitted():
    sampler = RandomUnderSampler()
    rows = rows_of(sampler)
    assert np.bincount(UNEVEN.labels[rows]).tolist() == [10, 10]
    assert rows == rows_of("imblearn.under_sampling.RandomUnderSampler") != rows_of(sampler, seed=1)
    assert sampler.random_state is None and not hasattr(sampler, "sample_indices_")


def test_the_rows_that_a_pipeline_kept_are_found():
    steps = RandomUnderSampler(random_state=1), TomekLinks(sampling_strategy=[])
    assert rows_of(make_pipeline(*steps)) == rows_of(steps[0])


def test_a_sampler_that_makes_up_rows_is_refused():
    with pytest.raises(InputError, match="makes up new rows"):
        rows_of(SMOTEENN())


def test_a_selector_keeps_the_whole_column_of_a_category():
    values, labels = blobs()
    values = np.c_[np.arange(len(labels)) % 4, values[:, 2], labels == 2]
    values[:5, 2] = 2
    assert columns_of(SelectKBest(k=1), encoded(values, labels, categorical=[0, 2])) == [2]


def test_a_selector_is_given_its_estimator_in_the_spec():
    spec = {
        "use": "sklearn.feature_selection.RFE",
        "estimator": {"use": "sklearn.tree.DecisionTreeClassifier"},
        "n_features_to_select": 2,
    }
    assert columns_of(spec, encoded(*blobs())) == [0, 1]
