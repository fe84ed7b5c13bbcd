import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ateam.tables.encoding import Encoding
from ateam.tables.frames import table_from
from ateam.tables.summary import summarise
from tests.samples import encoded, table_of

SCALINGS = ("min-max", "standard", "quantile")
any_values = arrays(float, (12, 3), elements=st.floats())


@pytest.mark.parametrize("scaling", SCALINGS)
@given(any_values)
def test_any_numbers_are_scaled_into_the_unit_range_in_order(scaling, values):
    table = table_from(np.c_[values, np.arange(12) / 7], [0, 1] * 6).table
    scaled = Encoding.fit(table, scaling).encode(table).scaled
    assert ((scaled >= 0) & (scaled <= 1)).all()
    for column, given_values, result in zip(table.columns, table.values.T, scaled, strict=True):
        order = np.argsort(given_values)[: np.count_nonzero(~np.isnan(given_values))]
        assert column.kind == "category" or (np.diff(result[order]) >= 0).all()


@pytest.mark.parametrize("scaling", [*SCALINGS, "as-given"])
@given(any_values, any_values)
def test_numbers_are_scaled_as_numpy_interpolates(scaling, known, new):
    table = table_from(np.c_[known, np.arange(12) / 7], [0, 1] * 6).table
    encoding = Encoding.fit(table, scaling)
    numeric = [at for at, column in enumerate(table.columns) if column.kind == "number"]
    encoding, values = encoding.take_columns(numeric), table.values[:, numeric]
    values = np.r_[values, np.resize(new, values.shape)]
    scaled = encoding.encode_values(values).scaled
    for scale, given_values, result in zip(encoding.columns, values.T, scaled, strict=True):
        filled = np.where(np.isnan(given_values), scale.median, given_values)
        expected = np.interp(filled, scale.knots, scale.heights)
        np.testing.assert_allclose(result, expected, atol=1e-7)


def test_a_table_wider_than_one_block_is_encoded_as_its_columns_are_alone():
    values = np.random.default_rng(0).normal(size=(700, 200))
    encoding = Encoding.fit(table_from(values, [0, 1] * 350).table, "quantile")
    last = encoding.take_columns([199]).encode_values(values[:, 199:])
    assert np.array_equal(encoding.encode_values(values).grid.cells[199:], last.grid.cells)


@given(any_values, st.permutations(range(12)))
def test_the_order_of_rows_makes_no_difference(values, order):
    table = table_of(values.clip(-1e100, 1e100), [0, 1] * 6)
    shuffled = table.take(np.array(order))
    assert Encoding.fit(table, "standard") == Encoding.fit(shuffled, "standard")
    one, other = (rows.take(rows.canonical_order()) for rows in (table, shuffled))
    assert np.array_equal(one.values, other.values, equal_nan=True)
    assert np.array_equal(one.labels, other.labels)


def test_a_summary_is_of_the_finite_values():
    values = [[1, 0], [2, 1], [6, 1], [np.inf, np.nan], [np.nan, 1]]
    summary = summarise(table_of(values, [0, 1, 0, 1, 0], categorical=[1]))
    assert (summary.counts[0], summary.means[0]) == (3, 3)
    assert summary.deviations[0] == pytest.approx(np.std([1, 2, 6]))
    assert summary.quantiles[0, ::32].tolist() == [1, 2, 6]
    assert summary.category_counts[1].tolist() == [1, 3]


def test_new_values_are_encoded_by_the_training_rows_alone():
    table = table_of([[0, 1], [1, 1], [4, 0], [9, 2]], [0, 1, 0, 1], categorical=[1])
    encoding = Encoding.fit(table.take(np.arange(3)), "min-max")
    new = encoding.encode_values(np.array([[9, 2], [np.nan, 1], [-np.inf, -1], [2, np.nan]]))
    assert new.scaled.tolist() == [[1, 0.25, 0, 0.5], [-1, 0, -1, -1]]


def test_categories_are_one_hot_and_as_far_apart_as_a_columns_ends():
    table = encoded([[0, 0], [5, 0], [10, 1]], [0, 1, 0], categorical=[1])
    assert table.features.tolist() == [[0, 1, 0], [0.5, 1, 0], [1, 0, 1]]
    assert table.feature_columns.tolist() == [0, 1, 1]
    assert table.grid.mismatch.tolist() == [0, int(np.ptp(table.grid.cells[0])) ** 2]
    assert 2 * table.levels**2 < 2**30
    assert "features" not in vars(pickle.loads(pickle.dumps(table)))


def test_taking_rows_and_columns_keeps_their_identity():
    part = table_of([[1, 2], [3, 4], [5, 6]], list("abc")).take([2, 0]).take_columns([1])
    assert (part.values.tolist(), part.positions.tolist()) == ([[6], [2]], [2, 0])
    assert (part.classes[part.labels].tolist(), part.columns[0].position) == (["c", "a"], 1)
