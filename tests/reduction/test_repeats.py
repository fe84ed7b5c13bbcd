import numpy as np
import pytest

from ateam.evaluators.nearest.evaluator import NearestEvaluator
from ateam.evaluators.objective import Objective
from ateam.memory.selection import Selection
from ateam.reduction.repeats import merged
from tests.reduction.runs import reduced
from tests.samples import blobs, encoded, table_of


def test_merging_repeated_rows_changes_no_loss():
    rng, (values, labels) = np.random.default_rng(0), blobs(60, spread=2)
    drawn = np.r_[0, rng.integers(1, 60, 900)]  # the first row has no copy
    table = encoded(values[drawn], labels[drawn])
    whole = Objective(table, rng.uniform(1, 3, len(table)), 20, table.n_columns)
    fewer, rows = merged(whole, drawn)
    kept, columns, loss = fewer.candidates[:20], np.arange(3), NearestEvaluator().loss
    assert len(rows) <= 120
    expected = loss(whole, Selection(rows[kept], columns))
    assert loss(fewer, Selection(kept, columns)) == pytest.approx(expected, abs=1e-5)


def test_rows_that_seldom_repeat_are_left_alone():
    table = encoded(*blobs(60))
    assert merged(Objective(table, np.ones(60), 20, 2), np.arange(60) // 2) is None


def test_no_row_of_a_mostly_repeated_table_is_kept_twice():
    values, labels = blobs(150, spread=2)
    drawn = np.random.default_rng(0).integers(150, size=16_000)
    model = reduced(table_of(values[drawn], labels[drawn]), max_rows=1000).model
    assert len(set(drawn[model.rows])) == len(model.rows)
    assert np.mean(model.predict(values[:, model.columns]) == labels) > 0.97
