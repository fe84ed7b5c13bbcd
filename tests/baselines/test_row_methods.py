from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ateam.baselines import (
    CNN,
    DROP3,
    ENN,
    IB2,
    IB3,
    RMHC,
    ROW_METHODS,
    SNN,
    Genetic,
    KMedoids,
    OnePerCluster,
    RandomRows,
    selective,
)
from tests.samples import blobs, encoded

seeds = st.integers(0, 10**6)


def line(places, labels):
    return encoded(np.c_[places], list(labels))


def chosen(method, table, seed=0):
    return method.select_rows(table, np.random.default_rng(seed)).tolist()


def in_order(method, table):
    return sorted(method.select_in_order(table, np.random.default_rng(0)).tolist())


def overlapping(seed, rows=40):
    """A table whose classes overlap, and its squared distances by plain numpy."""
    table = encoded(*blobs(rows, noise_columns=1, spread=1.3, seed=seed))
    points = table.points.astype(int)
    return table, ((points[:, None] - points) ** 2).sum(axis=2)


def vote(table, apart, voters, count):
    nearest = sorted(voters, key=apart.__getitem__)[:count]
    return Counter(table.labels[nearest]).most_common(1)[0][0] if nearest else -1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ROW_METHODS)
def test_every_method_repeats_and_copes_with_awkward_tables(name):
    method = ROW_METHODS[name](
        **{"rmhc": {"mutations": 50}, "genetic": {"generations": 3}}.get(name, {})
    )
    values, labels = blobs(rows=45)
    values[:, 2] = labels % 2
    mixed = encoded(values, labels, categorical=[2])
    for table in (
        mixed,
        mixed.take(np.flatnonzero(labels == 1)),
        mixed.take(np.array([0])),
        line([0, 1], "ab"),
        line([3] * 6, "aabbcc"),
    ):
        rows = chosen(method, table)
        assert rows and rows == sorted(set(rows) & set(range(len(table))))
        assert rows == chosen(method, table)


def test_random_rows_keep_the_classes_in_proportion_and_a_rare_one():
    table = line(range(100), "a" * 66 + "b" * 33 + "c")
    assert np.bincount(table.labels[chosen(RandomRows(size=10), table)]).tolist() == [6, 3, 1]


def test_one_per_cluster_takes_any_clustering():
    table = line([0, 1, 20, 21, 40, 41], "aaaabb")
    method = OnePerCluster(clustering={"use": "kca", "size": 3})
    assert [row // 2 for row in chosen(method, table)] == [0, 1, 2]


def test_medoids_are_the_middles_of_the_clumps():
    table = line([0, 1, 3, 20, 21, 23, 10, 11, 40], "aaaaaabbb")
    assert chosen(KMedoids(size=3), table) == [1, 4, 7]


@given(seeds, st.integers(1, 8))
def test_no_swap_improves_the_medoids(seed, count):
    table, apart = overlapping(seed, rows=75)
    members = np.flatnonzero(table.labels == 0)
    medoids = chosen(KMedoids(size=count), table.take(members), seed)
    roots = (256 * np.sqrt(apart[np.ix_(members, members)])).astype(int)
    totals = [
        roots[[*(set(medoids) - {old}), new]].min(axis=0).sum()
        for old in medoids
        for new in range(len(members))
    ]
    assert len(set(medoids)) == count
    assert min(totals) == roots[medoids].min(axis=0).sum()


def test_cnn_returns_for_the_row_that_ib2_passed_too_early():
    """4 is right by 0 when it is met, and wrong once 5 is kept."""
    table = line([0, 4, 5, 9], "aabb")
    assert in_order(IB2(), table) == [0, 2]
    assert in_order(CNN(), table) == [0, 1, 2]


@given(seeds, st.sampled_from([1, 3]), st.sampled_from([CNN, IB2]))
def test_condensing_matches_a_row_by_row_version(seed, count, method):
    table, apart = overlapping(seed)
    kept = []
    for _ in range(1 if method is IB2 else 15):
        for row, label in enumerate(table.labels):
            if row not in kept and vote(table, apart[row], kept, count) != label:
                kept.append(row)
    assert in_order(method(neighbours=count), table) == sorted(kept)


def test_ib3_drops_the_noise_that_ib2_keeps():
    """Two clumps, and one row in the first that bears the label of the second."""
    rng = np.random.default_rng(0)
    labels = np.arange(60) % 2
    places = 10 * labels + rng.random(60)
    labels[10] = 1
    table = line(places, labels)
    assert 10 in in_order(IB2(), table)
    kept = in_order(IB3(), table)
    assert 10 not in kept and set(labels[kept]) == {0, 1}


def test_snn_keeps_the_pair_at_the_border():
    """Only 4 and 5 are nearer to 4 and 5 than their enemies are, and they cover the rest."""
    assert chosen(SNN(), line([0, 2, 4, 5, 7, 9], "aaabbb")) == [2, 3]


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_snn_covers_every_row_and_exactly_with_the_fewest(seed, exact, monkeypatch):
    monkeypatch.setattr(selective, "LARGEST_EXACT_CLASS", 500 * exact)
    table, apart = overlapping(seed, rows=30)
    kept = chosen(SNN(), table)
    enemy = np.where(table.labels[:, None] != table.labels, apart, np.inf).min(axis=1)
    covers = apart < enemy
    assert covers[kept].any(axis=0).all() and len(kept) < len(table)
    for label in range(3 * exact):
        rows = np.flatnonzero(table.labels == label)
        for fewer in combinations(rows, len(set(rows) & set(kept)) - 1):
            assert not covers[list(fewer)][:, rows].any(axis=0).all()


def test_enn_drops_the_outvoted_row():
    table = line([0, 1, 2, 3, 4, 20, 21, 22], "aabaabbb")
    assert chosen(ENN(), table) == [0, 1, 3, 4, 5, 6, 7]


def test_drop3_drops_the_noise_and_the_rows_furthest_from_the_border():
    """With one voter, each of the two border rows of a class needs the other."""
    table = line([0, 2, 4, 6, 7, 20, 21, 23, 25, -9], "aaaaabbbbb")
    assert chosen(DROP3(neighbours=1), table) == [3, 4, 5, 6]


@given(seeds, st.sampled_from([1, 3]))
def test_drop3_matches_a_version_without_lists_of_associates(seed, count):
    table, apart = overlapping(seed, rows=24)
    labels = table.labels

    def right(voters):
        return {
            row
            for row, label in enumerate(labels)
            if vote(table, apart[row], voters - {row}, count) == label
        }

    kept = right(set(range(len(table))))
    enemy = {
        row: min((apart[row, other] for other in kept if labels[other] != labels[row]), default=0)
        for row in kept
    }
    for row in sorted(kept, key=lambda row: (enemy[row], row), reverse=True):
        if len(right(kept - {row})) >= len(right(kept)):
            kept.remove(row)
    assert in_order(DROP3(neighbours=count), table) == sorted(kept)


@pytest.mark.parametrize("seed", range(3))
def test_rmhc_climbs_to_the_only_pair_that_is_always_right(seed):
    """The border lies between 10 and 11, and only their own midpoint falls there."""
    assert chosen(RMHC(size=2, mutations=200), line([10, 11, 15, 17], "abbb"), seed) == [0, 1]


@pytest.mark.parametrize("seed", range(3))
def test_rmhc_ends_where_no_swap_helps(seed):
    table, apart = overlapping(seed, rows=30)
    kept = chosen(RMHC(size=4, mutations=2000), table)
    right = [
        np.count_nonzero(table.labels[rows][apart[rows].argmin(axis=0)] == table.labels)
        for rows in [kept] + [[*set(kept) - {old}, new] for old in kept for new in range(30)]
    ]
    assert right[0] == max(right)


def test_the_genetic_algorithm_finds_two_rows_of_each_clump():
    """A kept row cannot vote for itself, so it needs a second; a third only costs."""
    table = line([*range(10), *range(50, 60)], "a" * 10 + "b" * 10)
    assert table.labels[chosen(Genetic(size=0.6, generations=30), table)].tolist() == [0, 0, 1, 1]
