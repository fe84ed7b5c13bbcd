"""Sites that spell, order and read their tables differently."""

import numpy as np
import pandas as pd
import pytest

import ateam
from ateam import InputError
from ateam.sites.spelling import agreed_spellings
from ateam.tables.summary import QUANTILE_LEVELS, merged, summarise
from tests.samples import table_of
from tests.sites.parts import answer_of, frame_of, reduced, three_sites, written


def moved(sites, **settings):
    """Every row travels, so that the result shows how each was read."""
    return reduced(sites, method="all-data", max_rows=None, estimate=False, **settings)


def with_column(*cells):
    """Sites whose first column, `e`, repeats these cells."""
    frames = [frame_of(60, seed) for seed in range(len(cells))]
    for frame, own in zip(frames, cells, strict=True):
        frame.insert(0, "e", np.resize(np.array(own, object), len(frame)))
    return frames


def test_the_order_and_case_of_columns_and_the_spelling_of_classes_change_nothing(tmp_path):
    frames = three_sites()
    expected = answer_of(reduced(frames))
    frames[1] = frames[1].iloc[:, ::-1].rename(columns=str.upper)
    frames[2] = frames[2].assign(animal=frames[2].animal.str.title() + ".")
    result = reduced(written(frames, tmp_path))
    assert answer_of(result) == expected
    assert result.classes.tolist() == ["ant", "bee", "cat"]
    assert "'Ant.' is read as 'ant'" in result.record.notices[0]


def test_words_that_a_site_tells_apart_stay_apart():
    spelt = agreed_spellings([["AA", "Aa", "No", "1"], ["Aa", "aa", "no", "1.0"]])
    assert spelt == {
        "AA": "AA",
        "Aa": "Aa",
        "aa": "aa",
        "No": "No",
        "no": "No",
        "1": "1",
        "1.0": "1",
    }


def test_labels_keep_their_type_unless_a_site_has_texts():
    X = frame_of(40).drop(columns="animal")
    numbers, floats, texts = (np.resize(y, 40) for y in ([10, 2], [2.0, 10.0], ["2", "x"]))
    assert repr(moved([(X, numbers), (X, floats)]).classes.tolist()) == "[2, 10]"
    assert moved([(X, numbers), (X, texts)]).classes.tolist() == ["10", "2", "x"]


def test_categories_are_united_and_new_rows_may_use_any_sites_spelling(tmp_path):
    rows = [("no", "p"), ("up", "q")], [("NO", "p"), ("left", "r")]
    frames = [pd.DataFrame(each * 20, columns=["way", "y"]) for each in rows]
    result = reduced(frames, out=tmp_path / "out")
    assert result.models[0].kept.columns[0].categories == ("left", "no", "up")
    new = pd.DataFrame({"way": ["left", "NO", "no", "up"]})
    for predictor in (result, ateam.load(tmp_path / "out")):
        assert predictor.predict(new).tolist() == ["r", "p", "p", "q"]


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (([1, 2, 3], ["1", "x", "y"]), "category", {"1", "2", "3", "x", "y"}),
        (([1, None], [1, 2, 3]), "number", {1, 2, 3}),
        (([None], ["red", "blue"]), "category", {"red", "blue"}),
        (([None], [1.5, 2.5]), "number", {1.5, 2.5}),
        (([7], [8]), "number", {7, 8}),
        ((["north"], ["south"]), "category", {"north", "south"}),
        ((np.arange(60) / 7, ["1.5", "2.5", "lost"]), "number", {*np.arange(60) / 7, 1.5, 2.5}),
    ],
)
def test_a_column_has_one_kind_however_each_site_would_read_it(cells, kind, values, tmp_path):
    result = moved(written(with_column(*cells), tmp_path))
    assert result.models[0].kept.columns[0].kind == kind
    assert set(result.table.e.dropna()) == values


def test_each_site_reads_numbers_and_dates_in_its_own_way(tmp_path):
    frames = with_column(["25/01/2024", "02/03/2024"], ["01/25/2024", "03/02/2024"])
    paths = written(frames, tmp_path)
    frames[1].to_csv(paths[1], index=False, sep=";", decimal=",")
    table = moved(paths).table
    assert set(table.e.astype(str)) == {"2024-01-25", "2024-03-02"}
    assert table.a.tolist() == pd.concat(frames).a.tolist()


def test_categories_that_a_small_site_takes_for_ids_are_read_there_too():
    towns = [f"town {letter}" for letter in "abcdefghijkl"]
    large, small = with_column(towns, towns)
    result = moved([large, small[:12]])
    assert result.table.e.tolist() == towns * 6


def test_useless_and_unshared_columns_are_set_aside():
    frames = three_sites()
    for at, frame in enumerate(frames):
        frame.insert(0, "name", [f"n{at}-{row}" for row in range(len(frame))])
        frame.insert(0, "one", 1)
    frames[1] = frames[1].drop(columns="d").assign(more=2)
    result = moved(frames, ignore=["c"])
    assert result.columns == ["a", "b"]
    assert result.record.set_aside == {
        "one": "constant",
        "name": "id",
        "c": "ignored",
        "d": "absent at site 2",
        "more": "absent at site 1",
    }


def test_only_the_first_part_needs_a_header_and_unlabelled_rows_keep_their_numbers(tmp_path):
    frames = [frame[["a", "animal", "b"]].copy() for frame in three_sites()]
    frames[1].loc[0, "animal"] = None
    paths = written(frames, tmp_path)
    frames[1].to_csv(paths[1], index=False, header=False)
    result = moved(paths, target=2)
    assert result.rows["site2.csv"] == list(range(1, 210))
    assert result.table.loc["site2.csv"].b.tolist() == frames[1].b[1:].tolist()


@pytest.mark.parametrize(
    ("sites", "message"),
    [
        (with_column(np.arange(60) / 7, ["low", "high"]), "'e' holds numbers at site 1 but texts"),
        (with_column([1.5, 2.5], ["2024-01-02", "2024-02-03"]), "numbers at site 1 but dates at"),
        (with_column(["1 kg", "2 kg"], ["3 lb", "4 lb"]), "different units"),
        ([frame_of(), frame_of().drop(columns="animal")], "site 2: There is no column 'animal'"),
        ([frame_of(), frame_of()[:0]], "site 2: The table is empty"),
        ([frame_of(), frame_of().to_numpy()[:, 1:]], "site 2: It has 3 columns besides the target"),
        ([frame_of()[["a", "animal"]], frame_of()[["b", "animal"]]], "site 2: It has no column"),
        ([frame_of().assign(animal="ant")] * 2, "only one class, 'ant'"),
        ([frame_of().drop(columns="animal")] * 2, "site 1: .* continuous"),
        ([(np.eye(3), [0, 1, 0]), (np.eye(3), [0, 1])], "site 2: It has 3 rows, but 2 labels"),
    ],
)
def test_what_cannot_be_reconciled_is_refused_by_name(sites, message):
    with pytest.raises(InputError, match=message):
        moved(sites)


def test_merged_summaries_describe_the_whole_table():
    rng = np.random.default_rng(0)
    values = np.c_[np.sort(rng.lognormal(size=3000)), rng.integers(4, size=3000), rng.random(3000)]
    values[:200, 2] = np.nan
    table = table_of(values, np.arange(3000) % 2, categorical=[1])
    parts = np.split(np.arange(3000), [200, 1000])
    found, whole = merged([summarise(table.take(rows)) for rows in parts]), summarise(table)
    for name in ("counts", "means", "deviations"):
        assert getattr(found, name) == pytest.approx(getattr(whole, name))
    assert (found.category_counts[1] == whole.category_counts[1]).all()
    assert (found.quantiles[:, [0, -1]] == whole.quantiles[:, [0, -1]]).all()
    ranks = np.searchsorted(values[:, 0], found.quantiles[0]) / 3000
    assert ranks == pytest.approx(QUANTILE_LEVELS, abs=1 / 64)


def test_a_lone_surrogate_is_spelt_out_in_the_reduced_file(tmp_path):
    labels = np.array(["a\udcff", "b"] * 20, object)
    reduced([(labels[:, None], labels)] * 2, out=tmp_path)
    written = pd.read_csv(tmp_path / "reduced.csv")
    assert set(written["x1"]) == set(written["class"]) == {r"a\udcff", "b"}


def test_large_files_with_decimal_commas_have_them_remembered(tmp_path, monkeypatch):
    monkeypatch.setattr("ateam.tables.formats.files.LARGE_FILE", 2000)
    paths = [tmp_path / "north.csv", tmp_path / "south.csv"]
    for path, frame in zip(paths, three_sites(), strict=False):
        frame.to_csv(path, sep=";", decimal=",", index=False)
    assert {column.decimal for column in moved(paths).models[0].kept.columns} == {","}
