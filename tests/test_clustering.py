import numpy as np
import pytest

from ateam.clustering import CLUSTERINGS, one_from_each, similarity_coefficients
from tests.samples import blobs, encoded


def clusters_of(name, table, seed=0, **fields):
    labels = CLUSTERINGS[name](**fields).label(table, np.random.default_rng(seed))
    return sorted(np.flatnonzero(labels == cluster).tolist() for cluster in range(labels.max() + 1))


def test_similarity_coefficients_round_a_half_down_and_count_categories_as_one_hot():
    """The numbers round to 0 0 1 1 and 1 1 1 0, and the categories occur three times and once."""
    table = encoded([[0, 1, 0], [0.5, 0.9, 0], [0.6, 0.8, 0], [1, 0, 1]], [0, 0, 0, 1], [2])
    assert similarity_coefficients(table).tolist() == [3 + 3, 3 + 3, 2 + 3 + 3, 2 + 1]


def test_sc_joins_equal_coefficients_only_within_a_class():
    table = encoded([[0], [0.2], [0.9], [0.1], [1]], [0, 0, 0, 1, 1])
    assert clusters_of("sc", table) == [[0, 1], [2], [3], [4]]


def test_strata_are_random_and_of_equal_size():
    table = encoded(*blobs(rows=60))
    strata = clusters_of("ss", table, size=12)
    assert [len(stratum) for stratum in strata] == [5] * 12
    assert strata != clusters_of("ss", table, seed=1, size=12)


def test_modified_strata_follow_the_coefficient():
    table = encoded([[0], [1], [0.1], [0.9], [0.2], [0.8]], [0] * 6)
    assert clusters_of("mss", table, size=2) == [[0, 2, 4], [1, 3, 5]]


def test_k_means_finds_the_clumps_of_each_class():
    table = encoded([[0], [1], [20], [21], [0], [1], [9], [10]], [0] * 4 + [1] * 4)
    assert clusters_of("kca", table, size=0.5) == [[0, 1], [2, 3], [4, 5], [6, 7]]


@pytest.mark.parametrize("name", CLUSTERINGS)
@pytest.mark.filterwarnings("error")
def test_clusters_are_never_empty_or_mixed_despite_repeats_and_absent_classes(name):
    values, labels = blobs(rows=90)
    table = encoded(values[:, :2].round(), labels).take(np.flatnonzero(labels != 1)[:-1])
    for fields in [{}] if name == "sc" else [{"size": 1}, {"size": 0.3}, {"size": 1000}]:
        assert all(len(set(table.labels[rows])) == 1 for rows in clusters_of(name, table, **fields))


def test_one_row_is_drawn_from_each_cluster():
    clusters, rng = np.array([1, 0, 1, 2, 0]), np.random.default_rng(0)
    drawn = {tuple(one_from_each(clusters, rng)) for _ in range(50)}
    assert drawn == {(0, 1, 3), (1, 2, 3), (0, 3, 4), (2, 3, 4)}
