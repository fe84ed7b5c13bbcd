from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import xlogy
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from ateam.classifiers import classifier_from
from ateam.classifiers.growing import repeated
from ateam.classifiers.trees import Tree
from tests.samples import blobs, encoded


def entropy_left(labels, goes_second):
    counts = [np.bincount(labels[side]) for side in (goes_second, ~goes_second)]
    return sum(xlogy(each.sum(), each.sum()) - xlogy(each, each).sum() for each in counts)


def least_entropy(features, labels, least):
    """Over every cut of every one-hot feature; None if no cut leaves `least` rows a side."""
    cuts = [feature > value for feature in features.T for value in np.unique(feature)]
    allowed = [cut for cut in cuts if least <= cut.sum() <= len(cut) - least]
    return min((entropy_left(labels, cut) for cut in allowed), default=None)


@given(st.integers(0, 10**6), st.integers(2, 40), st.integers(1, 3), st.sampled_from([2, 5, 1000]))
def test_every_split_is_the_best_and_every_leaf_is_final(seed, n_rows, least, n_values):
    rng = np.random.default_rng(seed)
    values = np.c_[rng.integers(n_values, size=(n_rows, 3)), rng.integers(4, size=n_rows)]
    table = encoded(values, rng.integers(3, size=n_rows), categorical=[3])
    fitted = Tree(min_samples_leaf=least).fit(table)
    nodes, pending = fitted.nodes, [(0, np.arange(n_rows))]
    while pending:
        node, rows = pending.pop()
        labels = table.labels[rows]
        counts = np.bincount(labels, minlength=table.n_classes)
        best = least_entropy(table.features[rows], labels, least)
        assert np.array_equal(nodes.counts[node], counts)
        if first := nodes.first_child[node]:
            cells = table.scaled[nodes.column[node], rows]
            second = (nodes.low[node] < cells) & (cells <= nodes.high[node])
            assert entropy_left(labels, second) == pytest.approx(best, abs=1e-4)
            pending += [(first, rows[~second]), (first + 1, rows[second])]
        else:
            assert best is None or counts.max() == len(rows)
            assert (fitted.predict(table.take(rows)) == counts.argmax()).all()


def test_where_no_splits_tie_it_is_scikit_learns_tree():
    table = encoded(*blobs(rows=3000, spread=2.5))
    train, test = table.take(slice(1500)), table.take(slice(1500, None))
    settings = {"criterion": "entropy", "min_samples_leaf": 20, "max_depth": 4}
    theirs = DecisionTreeClassifier(**settings, random_state=0).fit(train.features, train.labels)
    ours = Tree(**settings).fit(train)
    assert np.allclose(ours.predict_proba(test), theirs.predict_proba(test.features))


def test_of_equally_good_splits_the_widest_gap_wins():
    table = encoded([[0, 0], [4, 1], [5, 8], [9, 9]], [0, 0, 1, 1])
    assert Tree().fit(table).used_columns().tolist() == [1]


def test_neither_the_order_of_rows_nor_unused_columns_change_the_tree():
    table = encoded(*blobs(rows=300, noise_columns=12, spread=1.2))
    rows = np.random.default_rng(0).permutation(30)
    fitted = Tree().fit(table.take(np.sort(rows)))
    narrow = table.take_columns(np.unique(fitted.used_columns()))
    assert narrow.n_columns < table.n_columns
    assert np.array_equal(Tree().fit(narrow.take(rows)).predict(narrow), fitted.predict(table))


def test_an_unseen_category_goes_with_the_rest():
    table = encoded([[0], [0], [0], [1], [1], [2], [2]], [1, 1, 1, 0, 0, 0, 0], categorical=[0])
    unseen = replace(table, scaled=np.full_like(table.scaled, -1))
    assert not Tree().fit(table).predict(unseen).any()


@given(st.lists(st.integers(0, 5), min_size=1, max_size=20))
def test_rows_are_repeated_in_order(copies):
    rng, copies = np.random.default_rng(0), np.array(copies)
    entries = np.sort(rng.integers(9, size=(3, len(copies))) << 32 | np.arange(len(copies)))
    twin = [np.repeat(column, copies[column & 0xFFFFFFFF]) for column in entries]
    assert np.array_equal(repeated(entries, copies, int(copies.sum())), twin)


def test_the_forest_agrees_with_scikit_learns_and_follows_its_seed():
    table = encoded(*blobs(rows=900, spread=1.5))
    train, test = table.take(slice(300)), table.take(slice(300, None))
    theirs = RandomForestClassifier(criterion="entropy", random_state=0)
    theirs = theirs.fit(train.features, train.labels).predict_proba(test.features)
    ours, other = (
        classifier_from("forest").fit(train, seed).predict_proba(test) for seed in (0, 1)
    )
    assert 0 < np.abs(ours - theirs).mean() < 1.2 * np.abs(ours - other).mean()


@pytest.mark.parametrize("parameters", [{"criterion": "gini"}, {"ccp_alpha": 0.05}])
def test_other_parameters_hand_the_tree_to_scikit_learn(parameters):
    fitted = classifier_from({"use": "tree", **parameters}).fit(encoded(*blobs()))
    assert fitted.estimator.get_params().items() >= {"min_samples_leaf": 2, **parameters}.items()
