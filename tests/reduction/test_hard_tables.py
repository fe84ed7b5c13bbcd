"""Shapes of table on which a search with fixed settings goes wrong."""

import numpy as np

from tests.reduction.runs import reduced
from tests.samples import blobs, table_of


def accuracy(model, values, labels):
    return np.mean(model.predict(values[:, model.columns]) == labels)


def test_a_few_columns_that_matter_are_found_among_far_more_columns_than_rows():
    model = reduced(table_of(*blobs(120, noise_columns=3000)), max_rows=9).model
    assert {0, 1} <= set(model.columns.tolist())
    assert len(model.columns) <= 4
    assert accuracy(model, *blobs(300, noise_columns=3000, seed=1)) > 0.93


def test_columns_that_tell_the_class_only_together_are_kept():
    def chessboard(seed):
        values = np.random.default_rng(seed).random((600, 8))
        return values, (values[:, 2] > 0.5) ^ (values[:, 5] > 0.5)

    model = reduced(table_of(*chessboard(0)), max_rows=8, effort="normal").model
    assert model.columns.tolist() == [2, 5]
    assert accuracy(model, *chessboard(1)) > 0.93


def test_a_class_of_one_row_in_three_hundred_keeps_its_recall():
    def with_islet(seed, count):
        values, labels = blobs(6000, noise_columns=1, classes=2, spread=0.9, seed=seed)
        values[:count, :2] = np.random.default_rng(seed).normal((3, -3), 0.4, (count, 2))
        labels[:count] = 2
        return values, labels

    model = reduced(table_of(*with_islet(0, 20))).model
    values, labels = with_islet(1, 200)
    assert len(model.rows) < 100
    assert accuracy(model, values[:200], labels[:200]) > 0.9


def test_with_many_classes_a_column_that_ties_every_row_is_no_refuge():
    def with_names(seed):
        values, labels = blobs(900, noise_columns=0, classes=6, spread=1.8, seed=seed)
        return np.c_[values, np.random.default_rng(seed).integers(300, size=900)], labels

    model = reduced(table_of(*with_names(0), categorical=[2]), max_rows=12, effort="normal").model
    assert accuracy(model, *with_names(1)) > 0.3  # chance is a sixth
