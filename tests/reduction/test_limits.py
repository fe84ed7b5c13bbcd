"""Limits are hard, in every mode and on awkward tables."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ateam import InputError
from tests.reduction.runs import estimated, reduced
from tests.samples import blobs, table_of

CLASS_SIZES = [(1, 1), (2, 1), (2, 2), (20, 1), (15, 2, 1), (12, 12, 12), (2,) * 12, (1,) * 5]
FEW_JOBS = [{"use": "jobs", "count": 14}]


@st.composite
def tables(draw):
    """Tiny ones, with classes of a row or two, equal rows, constant columns and gaps."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    sizes = draw(st.sampled_from(CLASS_SIZES))
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    distinct = draw(st.lists(st.sampled_from([1000, 3, 1]), min_size=1, max_size=5))
    values = rng.integers(distinct, size=(len(labels), len(distinct))).astype(float)
    values[1:][rng.random(values[1:].shape) < draw(st.sampled_from([0, 0.3]))] = np.nan
    categorical = [at for at, count in enumerate(distinct) if count < 9 and rng.random() < 0.4]
    return keeping(
        table_of(values, labels, categorical), draw(st.sets(st.integers(0, 6), max_size=2))
    )


def keeping(table, kept):
    columns = tuple(replace(each, required=each.position in kept) for each in table.columns)
    return replace(table, columns=columns)


@st.composite
def cases(draw):
    """A table, and settings that some selection can keep."""
    table = draw(tables())
    search = draw(st.sampled_from(["both", "both", "rows", "columns"]))
    given = {
        "search": search,
        "loss": draw(st.sampled_from(["smooth", "errors"])),
        "metric": draw(st.sampled_from(["accuracy", "balanced_accuracy", "f1_macro"])),
        "min_per_class": draw(st.integers(1, 3)),
        "bar_suspects": draw(st.sampled_from([False, False, False, True])),
        "seed": draw(st.integers(0, 9)),
        "stop": FEW_JOBS,
    }
    fewest = int(np.minimum(np.bincount(table.labels), given["min_per_class"]).sum())
    if search != "columns" and draw(st.booleans()):
        given["max_rows"] = fewest + draw(st.sampled_from([0, 1, 5, 100]))
    if search != "rows" and draw(st.booleans()):
        required = sum(column.required for column in table.columns)
        given["max_columns"] = max(required, 1) + draw(st.integers(0, 1))
    if clustering := draw(st.sampled_from([None, None, None, "sc", "ss", "mss", "kca"])):
        given |= {"clustering": clustering, "one_per_cluster": draw(st.booleans())}
    return table, given


def assert_within_limits(table, given):
    try:
        reduction = reduced(table, **given)
    except InputError as error:
        assert "clustering" in given and "One row from each" in str(error)
        return
    rungs = [model for point, model in reduction.frontier if point.limit is not None]
    least = np.minimum(np.bincount(table.labels), given.get("min_per_class", 1))
    for model in [reduction.model, *rungs]:
        rows, columns = model.rows, model.columns
        assert len(set(rows)) == len(rows) <= given.get("max_rows", len(table))
        assert 1 <= len(columns) <= given.get("max_columns", len(table.columns))
        assert np.all(np.bincount(table.labels[rows], minlength=len(least)) >= least)
        assert set(columns) >= {each.position for each in table.columns if each.required}
        if given.get("search") == "rows":
            assert len(columns) == len(table.columns)
        if given.get("search") == "columns" and "clustering" not in given:
            assert len(rows) == len(table)
        assert model.predict_proba(table.values[:, columns]).sum(axis=1) == pytest.approx(1)


@settings(max_examples=60)
@given(cases())
def test_limits_hold_with_the_nearest_evaluator(case):
    assert_within_limits(*case)


@settings(max_examples=12)
@given(cases(), st.sampled_from(["knn", "tree"]))
def test_limits_hold_with_the_refit_evaluator(case, classifier):
    table, given = case
    assert_within_limits(table, given | {"classifier": classifier})


@settings(max_examples=10)
@given(cases())
def test_an_awkward_table_gets_an_estimate_or_none(case):
    table, given = case
    given.pop("clustering", None)
    if found := estimated(table, **given):
        assert 0 <= min(found.reduced, found.full, found.random) <= 1
        assert found.kept_rows <= given.get("max_rows", len(table))


def test_max_columns_holds_where_only_the_full_table_does_well():
    values = np.random.default_rng(0).integers(2, size=(200, 3))
    table = table_of(values, values.sum(axis=1) % 2)
    assert len(reduced(table, max_columns=2).model.columns) <= 2


def test_shares_are_rounded_down():
    model = reduced(table_of(*blobs(99, spread=2)), max_rows=0.05, max_columns=0.39).model
    assert len(model.rows) <= 4 and len(model.columns) == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"max_rows": 2}, "3 are needed"),
        ({"max_rows": 5, "min_per_class": 2}, "6 are needed"),
        ({"max_columns": 1}, "`keep` names them"),
        ({"max_columns": 4, "search": "rows"}, "only rows are searched"),
        ({"max_rows": 9, "search": "columns"}, "only columns are searched"),
        ({"max_rows": 3, "clustering": "sc"}, "more than max_rows"),
    ],
)
def test_limits_that_nothing_can_keep_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        reduced(keeping(table_of(*blobs(60)), {0, 1}), **given)


def test_min_per_class_holds_where_it_needs_rows_that_look_mislabelled():
    values, labels = blobs(120, classes=2, spread=0.3)
    labels[:6] = 1 - labels[:6]
    settings = {"bar_suspects": True, "max_rows": 118, "min_per_class": 59}
    assert_within_limits(table_of(values, labels), settings)
