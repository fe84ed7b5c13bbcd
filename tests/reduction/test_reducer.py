import numpy as np
import pytest

from ateam import StopRule
from tests.reduction.runs import estimated, reduced
from tests.samples import blobs, table_of

MODES = [
    {},
    {"max_rows": 8, "effort": "normal", "islands": 2},
    {"search": "columns"},
    {"clustering": "sc"},
    {"clustering": "kca", "loss": "errors"},
    {"classifier": "tree", "max_rows": 12},
]


def coarse(rows=120):
    """Few distinct values, so that distances tie and equal rows differ in class."""
    values, labels = blobs(rows, noise_columns=2, spread=1.2)
    return np.abs(np.rint(values / 2) + 3), labels


@pytest.mark.parametrize("mode", MODES, ids=str)
def test_the_files_order_changes_neither_the_kept_records_nor_any_prediction(mode):
    values, labels = coarse()
    new, answers = coarse(600)[0], []
    for order in np.arange(120), np.random.default_rng(1).permutation(120):
        model = reduced(table_of(values[order], labels[order], categorical=[3]), **mode).model
        records = sorted(np.c_[values, labels][order][model.rows].tolist())
        shares = model.predict_proba(new[:, model.columns])
        answers.append((records, model.columns.tolist(), shares.tolist()))
    assert answers[0] == answers[1]


@pytest.mark.parametrize("mode", MODES, ids=str)
def test_one_and_two_workers_take_the_same_steps(mode):
    one, two = (reduced(table_of(*coarse()), workers=workers, **mode) for workers in (1, 2))
    assert (one.steps, one.other_steps) == (two.steps, two.other_steps)
    assert one.model.rows.tolist() == two.model.rows.tolist()


def test_one_and_two_workers_give_the_same_estimate():
    assert estimated(table_of(*coarse()), workers=1) == estimated(table_of(*coarse()), workers=2)


def test_an_easy_table_shrinks_to_a_few_rows_and_the_columns_that_matter():
    model = reduced(table_of(*blobs(300, noise_columns=8, classes=5, spread=0.3))).model
    assert model.columns.tolist() == [0, 1] and len(model.rows) <= 20


def test_a_hard_table_keeps_more_rows_unless_the_tolerance_is_wide():
    rng = np.random.default_rng(0)
    cells = rng.integers(6, size=(900, 2))
    table = table_of(cells + rng.normal(0, 0.1, (900, 2)), cells.sum(axis=1) % 2)
    model = reduced(table).model
    assert np.mean(model.predict(table.values[:, model.columns]) == table.labels) > 0.97
    assert len(reduced(table, tolerance=0.4).model.rows) < 30 < len(model.rows) < 300


def test_the_frontier_rises_in_size_and_holds_the_answer():
    found = reduced(table_of(*blobs(200, spread=1.2)))
    *limits, full = [point.limit for point, _ in found.frontier]
    assert full is None and limits == sorted(set(limits))
    assert found.model is {point.limit: model for point, model in found.frontier}[found.limit]


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_class_that_the_full_table_recognises_keeps_its_recall(seed):
    """Half a per cent of the rows, which only a column of their own tells apart."""

    def draw(rows, seed):
        values, labels = blobs(rows, noise_columns=2, classes=2, spread=1.2, seed=seed)
        labels[::200], values[::200, 3] = 2, values[::200, 3] / 4 + 7
        return values, labels

    model = reduced(table_of(*draw(2400, seed)), seed=seed).model
    new, labels = draw(10_000, seed + 10)
    assert np.mean(model.predict(new[labels == 2][:, model.columns]) == 2) > 0.9
    assert len(model.rows) < 100


class Never(StopRule):
    def progress(self, tally):
        assert tally.jobs < 20_000, "The time limit did not end the search."
        return 0.0


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("time", [1e-6, 0.2])
def test_time_stops_a_search_that_nothing_else_would_and_leaves_an_answer(time, workers):
    table = table_of(*blobs(200, spread=0.3))
    model = reduced(table, stop=[Never], time=time, workers=workers).model
    assert np.mean(model.predict(table.values[:, model.columns]) == table.labels) > 0.9
