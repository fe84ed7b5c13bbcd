import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from imblearn.pipeline import make_pipeline
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import estimator_checks

from ateam.baselines import CNN, ReliefF
from ateam.baselines.estimators import ColumnSelector, RowSampler
from ateam.errors import InputError
from ateam.estimators.conventions import SamplerBase
from ateam.settings import Reading
from tests.estimator_checks import with_all_checks
from tests.samples import blobs


@pytest.fixture
def raw():
    """An id and a constant, which are set aside, then noise, and a text that gives the class."""
    rng = np.random.default_rng(0)
    labels = pd.Series(rng.choice(["ill", "well"], 60), index=np.arange(60)[::-1] * 3, name="state")
    frame = pd.DataFrame(
        {
            "id": np.arange(60),
            "same": 1,
            "noise": pd.array([None, *rng.integers(0, 9, 59)], "Int64"),
            "colour": pd.Categorical(labels.map({"ill": "red", "well": "green"})),
        },
        index=labels.index,
    )
    return frame, labels


@with_all_checks(RowSampler({"use": "k-medoids", "size": 0.5}), ColumnSelector())
def test_the_libraries_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "name",
    [
        "check_dataframe_column_names_consistency",
        "check_get_feature_names_out_error",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
        "check_set_output_transform",
        "check_set_output_transform_pandas",
        "check_global_output_transform_pandas",
        "check_set_output_transform_polars",
    ],
)
def test_the_checks_of_names_and_output(name):
    getattr(estimator_checks, name)("ColumnSelector", ColumnSelector())


def test_rows_come_back_as_given_and_those_without_a_label_do_not(raw):
    frame, labels = raw
    labels.iloc[:20] = None
    sampler = RowSampler({"use": "random", "size": 10})
    kept, kept_labels = sampler.fit_resample(frame, labels)
    rows = sampler.sample_indices_
    assert len(rows) == 10 and rows[0] >= 20 and (np.diff(rows) > 0).all()
    pd.testing.assert_frame_equal(kept, frame.iloc[rows])
    pd.testing.assert_series_equal(kept_labels, labels.iloc[rows])
    assert sampler.sampling_strategy_ == kept_labels.value_counts().to_dict()


def test_columns_are_counted_among_those_set_aside_and_come_back_as_given(raw):
    frame, labels = raw
    selector = ColumnSelector(ReliefF(size=1)).fit(frame, labels)
    assert selector.get_support().tolist() == [False, False, False, True]
    assert selector.get_feature_names_out().tolist() == ["colour"]
    pd.testing.assert_frame_equal(selector.transform(frame), frame[["colour"]])
    selector.set_output(transform="pandas")
    pd.testing.assert_frame_equal(selector.transform(frame), frame[["colour"]])


@pytest.mark.parametrize("form", [pl.DataFrame, sparse.coo_matrix, sparse.csc_array, np.array])
def test_a_table_keeps_its_type(form):
    values, labels = blobs()
    sampler = RowSampler("cnn")
    kept, kept_labels = sampler.fit_resample(form(values), pl.Series(labels))
    narrow = ColumnSelector(ReliefF(size=2)).fit_transform(form(values), labels)
    assert type(kept) is type(narrow) is type(form(values))
    assert kept_labels.to_list() == labels[sampler.sample_indices_].tolist()
    for given, expected in ((kept, values[sampler.sample_indices_]), (narrow, values[:, :2])):
        np.testing.assert_array_equal(
            given.toarray() if sparse.issparse(given) else given, expected
        )


def test_numbers_in_lists_with_text_stay_numbers():
    rows = [["ab"[row // 2 % 2], row % 2 + 0.5] for row in range(20)]
    labels = [row % 2 for row in range(20)]
    assert ColumnSelector(ReliefF(size=1)).fit_transform(rows, labels)[:2].tolist() == [
        [0.5],
        [1.5],
    ]
    assert all(row in rows for row in RowSampler().fit_resample(rows, labels)[0])


def test_the_order_of_the_rows_does_not_matter():
    values, labels = blobs()
    forwards = RowSampler(CNN()).fit_resample(values, labels)[0]
    backwards = RowSampler(CNN()).fit_resample(values[::-1], labels[::-1])[0]
    np.testing.assert_array_equal(forwards, backwards[::-1])


def test_both_chain_in_a_pipeline():
    pipeline = make_pipeline(
        ColumnSelector(ReliefF(size=2)),
        RowSampler({"use": "k-medoids", "size": 3}),
        KNeighborsClassifier(1),
    ).fit(*blobs())
    assert (pipeline[-1].n_samples_fit_, pipeline[-1].n_features_in_) == (3, 2)
    assert pipeline.score(*blobs(seed=1)) > 0.95


def test_a_subclass_supplies_the_reading_and_sees_the_groups(raw):
    class FirstOfEachGroup(SamplerBase):
        def _reading(self):
            return Reading(ignore="noise")

        def _select_rows(self, understood):
            assert [column.name for column in understood.table.columns] == ["colour"]
            return np.unique(understood.table.groups, return_index=True)[1]

    sampler = FirstOfEachGroup().fit(*raw, groups=np.arange(60) // 20)
    assert sampler.sample_indices_.tolist() == [0, 20, 40]


def test_a_wrong_scaling_is_named():
    with pytest.raises(InputError, match="scaling"):
        RowSampler(scaling="minmax").fit(*blobs())


def test_imbalanced_learn_is_not_needed():
    script = (
        "import sys; sys.modules['imblearn'] = None\n"
        "from ateam.baselines.estimators import RowSampler\n"
        "assert RowSampler('random').fit_resample([[0.5], [1.5]], 'a b'.split())[1] == ['a', 'b']"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_labels_may_be_a_series_values_or_an_index(raw):
    frame, labels = raw
    for given in (labels.array, pd.Index(labels)):
        sampler = RowSampler(CNN())
        kept = sampler.fit_resample(frame, given)[1]
        assert type(kept) is type(given)
        assert list(kept) == labels.iloc[sampler.sample_indices_].tolist()
