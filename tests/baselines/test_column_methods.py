import numpy as np
import pytest

from ateam.baselines import COLUMN_METHODS, BestFirst, ForwardSelection, ReliefF
from tests.samples import blobs, encoded


def chosen(method, table):
    return method.select_columns(table, np.random.default_rng(0)).tolist()


def exclusive_or():
    """Columns 0 and 1 give the class together and nothing apart; column 2 is right 3 times in 4."""
    bits = (np.arange(160)[:, None] >> np.arange(4)) & 1
    labels = bits[:, 0] ^ bits[:, 1]
    return encoded(np.c_[bits[:, :2], labels ^ (bits[:, 2] & bits[:, 3])], labels)


def test_relieff_weighs_the_corners_of_a_square():
    """Each hit differs in column 1 alone. Both misses differ in column 0, and one in column 1."""
    table = encoded([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 1, 1])
    assert ReliefF().weights(table, np.random.default_rng(0)).tolist() == [1, -1 + 0.5]


def test_relieff_counts_any_two_categories_as_one_apart():
    table = encoded(np.c_[[0, 0, 1, 1, 1, 2, 2]], [0, 0, 1, 1, 1, 2, 2], categorical=[0])
    assert ReliefF().weights(table, np.random.default_rng(0)) == pytest.approx([1])


def test_relieff_sees_columns_that_matter_only_together():
    assert chosen(ReliefF(size=2), exclusive_or()) == [0, 1]


@pytest.mark.parametrize("classifier", ["1nn", "tree"])
def test_forward_selection_stops_when_nothing_helps(classifier):
    """Column 1 gives the class."""
    values, labels = blobs(rows=60)
    values[:, :2] = np.c_[values[:, 2], labels]
    assert chosen(ForwardSelection(classifier=classifier), encoded(values, labels)) == [1]


def test_best_first_finds_the_pair_that_a_greedy_first_step_hides():
    assert 2 in chosen(ForwardSelection(size=2), exclusive_or())
    assert chosen(BestFirst(size=2), exclusive_or()) == [0, 1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", COLUMN_METHODS)
def test_every_method_keeps_to_its_size_and_copes_with_tiny_tables(name):
    method = COLUMN_METHODS[name](size=1)
    assert chosen(method, encoded(*blobs())) in ([0], [1])
    assert chosen(method, encoded([[0], [1]], [0, 1])) == [0]
