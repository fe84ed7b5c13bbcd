import dataclasses
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from ateam.errors import InputError
from ateam.settings import Reading
from ateam.tables import limits
from ateam.tables.frames import table_from, values_for
from ateam.tables.sources import source_of
from ateam.tables.table import LARGEST_VALUE, Column

N = 200
SORTED_LABELS = np.arange(N) // (N // 2)


def rng():
    return np.random.default_rng(0)


def beside_noise(name, values, **reading):
    frame = pd.DataFrame({name: values, "noise": rng().normal(size=len(values))})
    return table_from(frame, np.arange(len(values)) * 2 // len(values), Reading(**reading))


def new_values(known, X):
    return values_for(X, known.table.columns, known.names, known.named)


@pytest.mark.parametrize(
    "form",
    [pd.DataFrame, pl.DataFrame, np.ndarray.tolist, sparse.csr_matrix, sparse.coo_array]
    + [lambda X, kind=kind: X.astype(kind) for kind in (object, str, np.float32)],
)
def test_every_container_gives_the_same_values(form):
    X = rng().integers(0, 9, (20, 3)) / 4
    known = table_from(form(X), [0, 1] * 10)
    assert np.array_equal(known.table.values, X)
    assert np.array_equal(new_values(known, form(X)), X)


def test_the_callers_data_is_left_alone():
    X = np.asfortranarray([[1e300, 7, 2.5], [1, 7, 0.5], [-np.inf, 7, 1]])
    before = X.copy()
    for given in (X, pd.DataFrame(X, copy=False)):
        values = table_from(given, [0, 1, 0]).table.values
        assert values.tolist() == [[LARGEST_VALUE, 2.5], [1, 0.5], [-np.inf, 1]]
        assert np.array_equal(X, before)


def test_an_array_needs_no_heavy_library():
    code = (
        "import sys; from ateam.tables.frames import table_from;"
        "table_from([[1.5, 'a'], [2, 'b']], [0, 1]);"
        "print({'pandas', 'sklearn', 'scipy', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (["01", "1", None, "01"], ["01", "1"]),
        (["b", "a", np.nan, "b"], ["a", "b"]),
        (pd.Series([10, 2, None, 2], dtype="Int64"), [2, 10]),
        (pl.Series([10, 2, None, 2]), [2, 10]),
        (pd.Series([True, False, None, True], dtype="boolean"), [False, True]),
        (pd.Categorical(["NA", "EU", None, "EU"]), ["EU", "NA"]),
        (np.array([1.0, 2.0, np.nan, 2.0]), [1.0, 2.0]),
    ],
)
def test_labels_keep_their_type_and_rows_without_one_are_left_out(y, classes):
    known = table_from([[0.1], [0.2], [0.3], [0.4]], y)
    assert repr(known.table.classes.tolist()) == repr(classes)
    assert (known.n_rows, known.table.positions.tolist()) == (4, [0, 1, 3])


@pytest.mark.parametrize(
    ("X", "y", "phrase"),
    [
        ([[1j], [2j]], [0, 1], "Complex data not supported"),
        ([1, 2], [0, 1], "Reshape your data"),
        ([[1, 2], [3]], [0, 1], "differ in length"),
        (np.empty((0, 3)), [], "empty"),
        (np.empty((2, 0)), [0, 1], r"0 feature\(s\) \(shape=\(2, 0\)\) while a minimum of 1"),
        ([[1]], [0], "1 sample"),
        ([[1], [2]], ["a", "a"], "only one class, 'a'"),
        ([[1], [2]], None, "requires y to be passed, but the target y is None"),
        ([[1], [2]], [0, 1, 1], "2 rows, but 3 labels"),
        ([[1], [2]], [[0, 1], [1, 0]], "1d array"),
        ([[1], [2]], [np.inf, 1], "infinity"),
        (np.ones((N, 1)), rng().normal(size=N), "Unknown label type.*continuous"),
        (np.ones((N, 1)), rng().integers(300, size=N), "continuous"),
        (np.ones((N, 1)), [f"n{at}" for at in range(N)], "like an id"),
        ({"id": range(N), "k": [1] * N}, SORTED_LABELS, r"No column is left.*id \(id\), k \(const"),
    ],
)
def test_bad_input_names_its_cause(X, y, phrase):
    with pytest.raises(InputError, match=phrase):
        table_from(X, y)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("a", np.arange(N)),
        ("a", np.arange(N)[::-1] * 10 + 5),
        ("a", rng().permutation(N) + 1000.0),
        ("a", np.sort(rng().choice(5 * N, N, replace=False))),
        ("a", rng().choice(2 * N, N, replace=False)),
        ("a", np.r_[np.arange(N - 1), np.nan]),
        ("Unnamed: 0", np.arange(N) % 100),
        ("CustomerID", rng().integers(10**9, size=N)),
        ("patient_id", np.arange(N) // 4),
        ("Sample code number", rng().integers(10**6, 10**7, N)),
        ("a", [f"P{at:04}" for at in range(N)]),
        ("a", [f"seen by doctor {at}" for at in range(N)]),
        ("a", [3] * N),
        ("a", [None] * N),
    ],
)
def test_a_column_that_teaches_nothing_is_set_aside_unless_kept(name, values):
    known = beside_noise(name, values)
    assert list(known.set_aside) == [name]
    assert name in known.notices[-1]
    assert [(column.name, column.position) for column in known.table.columns] == [("noise", 1)]
    assert np.array_equal(known.table.values[:, 0], rng().normal(size=N))
    assert beside_noise(name, values, keep=name).table.columns[0].required


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("income", np.sort(rng().choice(10**6, N, replace=False))),
        ("area", rng().choice(10**5, N, replace=False)),
        ("age", np.sort(rng().integers(20, 80, N))),
        ("dose", np.linspace(0, 1, N)),
        ("body mass index", rng().normal(25, 3, N)),
        ("lipid", rng().choice(10**5, N, replace=False)),
        ("shop_id", np.arange(N) % 5),
        ("hour", np.arange(N) % 24),
        ("ticked", [1, None] * (N // 2)),
    ],
)
def test_a_measurement_stays_though_it_is_sorted_or_unique(name, values):
    assert not beside_noise(name, values).set_aside


def test_random_counts_are_hardly_ever_taken_for_ids():
    X = rng().integers(0, np.geomspace(50, 10**5, 2000).astype(int), (N, 2000))
    assert len(table_from(X, SORTED_LABELS).set_aside) <= 1


def test_a_toys_only_column_stays():
    assert not table_from(np.arange(N)[:, None], SORTED_LABELS).set_aside


def test_thousands_of_categories_and_tiny_classes_work():
    X = pd.DataFrame({"town": [f"t{at % 3000}" for at in range(6000)]})
    described = table_from(X, ["one", "two", "two"] + ["many"] * 5997).describe()
    assert json.loads(json.dumps(described))["columns"][0]["categories"] == 3000
    assert described["class_counts"] == {"many": 5997, "one": 1, "two": 2}
    assert described["table"] == {"rows": 6000, "columns": 1, "classes": 3, "target": "class"}


def test_settings_override_by_name_or_position():
    X = pd.DataFrame({"a": [1, 2, 1, 3], "B": [0.1, 0.5, 0.2, 0.3], "who": ["p", None, "p", None]})
    known = table_from(X, [0, 1, 0, 1], Reading(categorical=1, ignore="b", groups="who"))
    assert known.table.columns == (Column("a", 0, "category", ("1", "2", "3")),)
    assert known.set_aside == {"B": "ignored", "who": "groups"}
    assert known.table.groups[0] == known.table.groups[2]
    assert len(set(known.table.groups)) == 3
    assert table_from(X, None, Reading(target="a")).names == ("B", "who")
    with pytest.raises(InputError, match="Did you mean 'who'"):
        table_from(X, [0, 1, 0, 1], Reading(keep="whom"))
    with pytest.raises(InputError, match="both kept and ignored"):
        table_from(X, [0, 1, 0, 1], Reading(keep="a", ignore="a"))


@pytest.fixture
def known():
    X = {
        "size": ["1,5", "2,25", "?", "4"],
        "code": [1, 2, 2, 1],
        "day": ["31/01/2024", "01/02/2024", "", "15/03/2024"],
        "town": ["Lyon", "Nice", "Lyon", None],
        "same": [0] * 4,
    }
    return table_from(X, [0, 1, 0, 1], Reading(categorical="code"))


@pytest.mark.parametrize(
    ("size", "code", "day", "town"),
    [
        (2.25, 2, pd.Timestamp("2024-02-01"), "Nice"),
        ("2,250", 2.0, "01/02/2024", " NICE "),
        ("2.25", "2", "2024-02-01T01:00+01:00", "Nice"),
        ("225e-2", "02", "1 Feb 2024", "Nice"),
    ],
)
def test_a_value_gets_the_same_number_however_it_arrives(known, size, code, day, town):
    new = {"town": [town], "extra": [1], "Day": [day], "code": [code], "size": [size]}
    stored = json.loads(json.dumps([dataclasses.asdict(column) for column in known.table.columns]))
    columns = [Column(**column) for column in stored]
    for form in (pd.DataFrame, pl.DataFrame):
        values = values_for(form(new), columns, known.names, known.named)
        assert values.tolist() == [known.table.values[1].tolist()] == [[2.25, 1, 19754, 1]]


def test_new_rows_may_hold_gaps_and_unseen_categories(known):
    values = new_values(known, [[None, 9, np.nan, "Oslo", 0], ["", None, None, "?", 0]])
    assert np.array_equal(values, [[np.nan, -1, np.nan, -1], [np.nan] * 4], equal_nan=True)


def test_new_rows_that_do_not_fit_are_explained(known):
    with pytest.raises(InputError, match="lack the columns 'code', 'day'"):
        new_values(known, pd.DataFrame({"size": [1], "town": ["Nice"]}))
    with pytest.raises(InputError, match=r"X has 1 features, but \w+ is expecting 5 features"):
        new_values(known, [[1]])
    with pytest.raises(InputError, match="'size' holds numbers, but row 1 has 'big'"):
        new_values(known, [["big", 1, None, "Nice", 0]])


def test_a_table_past_a_limit_is_refused_before_it_is_made_dense(monkeypatch):
    with pytest.raises(InputError, match="cells; the limit is"):
        table_from(sparse.eye(90_000), np.arange(90_000) % 2)
    with pytest.raises(InputError, match="columns; the limit is"):
        table_from(sparse.csr_array((2, 10**9)), [0, 1])
    with pytest.raises(InputError, match="classes; the limit is"):
        table_from(np.ones((60_000, 1)), np.arange(60_000) // 3)
    monkeypatch.setattr(limits, "machine_memory", lambda: 2**30)
    with pytest.raises(InputError, match=r"needs about 3\.0 GiB"):
        table_from(sparse.eye(10_000), np.arange(10_000) % 2)


def test_labels_left_among_the_columns_are_pointed_out():
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5], "y": [0, 1, 1]})
    assert "labels' own name, 'y'" in table_from(frame, frame.y).notices[0]


def test_a_source_does_not_learn_from_the_column_that_its_labels_are():
    frame = pd.DataFrame({"x": [0.5, 1.5, 2.5], "y": [0, 1, 1]})
    assert source_of(frame, frame.y).understood.names == ("x",)
    assert source_of(frame, frame.x > 1).understood.names == ("x", "y")


def test_a_dict_of_cells_is_one_new_row():
    known = table_from({"x": [0.5, 1.5], "t": ["u", "v"]}, [0, 1])
    values = values_for({"t": "v", "x": 2}, known.table.columns, known.names, known.named)
    assert values.tolist() == [[2, 1]]


def test_labels_that_have_no_order_are_refused():
    with pytest.raises(InputError, match="Unknown label type"):
        table_from(np.eye(4), [1, pd.Timestamp("2024-01-01")] * 2)
