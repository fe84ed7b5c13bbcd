"""No choice sees the rows that judge it."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ateam.reduction import estimate
from ateam.reduction.crew import Crew
from ateam.reduction.ladder import Ladder
from ateam.reduction.splits import Split, sample, splits
from ateam.reduction.training import Training
from tests.reduction.runs import estimated, reduced, settings_of
from tests.samples import blobs, table_of


def test_with_shuffled_labels_the_estimate_is_at_chance_though_the_search_is_not():
    rng = np.random.default_rng(0)
    table = table_of(rng.normal(size=(300, 30)), rng.permutation(300) % 2)
    found, settings = estimated(table, max_rows=20), settings_of(max_rows=20)
    assert found.tested_rows == 300
    for score in found.reduced, found.full, found.random:
        assert score == pytest.approx(0.5, abs=0.09)  # three standard errors
    model = reduced(table, max_rows=20).model
    assert estimate.search_score(model, Training(table, settings), Crew(settings)) > 0.62


def test_on_a_learnable_table_the_estimate_is_what_new_rows_score():
    table, (new, labels) = table_of(*blobs(400, spread=1.2)), blobs(3000, spread=1.2, seed=1)
    found, model = estimated(table), reduced(table).model
    true = np.mean(model.predict(new[:, model.columns]) == labels)
    assert found.reduced == pytest.approx(true, abs=1.5 * found.margin)
    assert found.reduced > found.random


def test_the_margin_over_two_rows_is_no_wider_than_the_scale():
    assert estimate.margin_from([1.0, 1.0], n_rows=2) == 1


def test_changing_the_held_out_rows_changes_nothing_in_their_folds_model(monkeypatch):
    table, models, mark = table_of(*blobs(120, spread=1.2)), [], estimate.mark

    def first_thirty_held_out(training):
        held = training.table.positions < 30
        return [Split(np.flatnonzero(~held), np.flatnonzero(held))]

    def spy(model, *others):
        models.append((model.kept.positions.tolist(), model.columns.tolist(), model.encoding))
        return mark(model, *others)

    monkeypatch.setattr(estimate, "outer_splits", first_thirty_held_out)
    monkeypatch.setattr(estimate, "mark", spy)
    values, labels = table.values.copy(), table.labels.copy()
    values[:30], labels[:30] = values[:30] * 50 + 7, 0
    first = estimated(table)
    before, models[:] = list(models), []
    assert estimated(replace(table, values=values, labels=labels)).reduced != first.reduced
    assert models == before
    assert min(min(positions) for positions, _, _ in models) >= 30


def test_a_validating_search_neither_scores_nor_inherits_its_validation_rows(monkeypatch):
    table, seen, build = table_of(*blobs(120, spread=1.2)), [], Crew.short_search

    def spy(self, name, problem, budget, inherited=(), *others, **options):
        if "fold" in name:
            handed_on = [row for selection in inherited for row in selection.rows]
            seen.append((int(name[-1]), {*problem.rows, *handed_on}))
        return build(self, name, problem, budget, inherited, *others, **options)

    monkeypatch.setattr(Crew, "short_search", spy)
    reduced(table)
    folds = Ladder(Training(table, settings_of()), Crew(settings_of())).splits
    assert len(seen) > len(folds)
    assert all(rows.isdisjoint(folds[fold].test) for fold, rows in seen)


def test_copies_of_a_row_flatter_the_estimate_unless_they_are_grouped():
    rng, groups = np.random.default_rng(0), np.arange(400) % 100
    table = table_of(rng.normal(size=(100, 4))[groups], (np.arange(100) % 2)[groups])
    assert estimated(table, max_rows=8).full > 0.9
    found = estimated(replace(table, groups=groups))
    assert max(found.full, found.reduced) < 0.65


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=2), st.booleans())
def test_folds_part_no_group_and_test_no_row_twice(rows, grouped):
    labels, groups = np.transpose(rows)
    table = replace(table_of(groups[:, None], labels), groups=groups if grouped else None)
    folds = splits(table, 4, len(table))
    tested = [row for fold in folds for row in fold.test]
    assert len(tested) == len(set(tested))
    for train, test in folds:
        assert sorted([*train, *test]) == list(range(len(table)))
        if grouped:
            assert set(groups[train]).isdisjoint(groups[test])
        else:
            shares = np.bincount(labels[test], minlength=4) - np.bincount(labels, minlength=4) / 4
            assert np.abs(shares).max() < 1


def test_a_sample_holds_rare_classes_whole_and_weighs_as_much_as_the_table():
    labels = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [9000, 995, 5]))
    rows, weights = sample(labels, np.arange(10_000), 500)
    assert len(rows) < 600 and np.count_nonzero(labels[rows] == 2) == 5
    assert np.bincount(labels[rows], weights) == pytest.approx([9000, 995, 5])


def test_folds_may_differ_in_how_many_random_draws_they_afford():
    """Of 1,249 rows, four folds keep 999 and the fifth 1,000, which gets a single draw."""
    found = estimated(table_of(*blobs(1249, noise_columns=0)), search="columns")
    assert 999 < found.kept_rows < 1000
    assert found.random == pytest.approx(found.full, abs=0.01)
