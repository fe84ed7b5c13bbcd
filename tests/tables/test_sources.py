import datetime
import io
import subprocess
import sys
from urllib.error import URLError

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.utils import Bunch

from ateam.errors import InputError
from ateam.results.predictor import Layout
from ateam.settings import Reading
from ateam.tables.formats import workbook
from ateam.tables.formats.listed import ListedTable
from ateam.tables.frames import table_from, values_for
from ateam.tables.sources import open_source, source_of
from ateam.tables.writing import composed_csv


def new_rows(path, known):
    return Layout.of(known).values(path, known.table.columns)


@pytest.mark.parametrize(
    ("name", "given", "shape", "target", "aside"),
    [
        ("labor.arff", None, (57, 16, 2), "class", ""),
        ("vote.arff", None, (435, 16, 2), "Class", ""),
        ("FilterTest.arff", 2, (21, 6, 3), "NominalAtt1", ""),
        ("australian-sparse.arff", None, (85, 14, 2), "Y", ""),
        ("cleveland.dat", None, (303, 13, 5), "num", ""),
        ("saheart.dat", None, (462, 9, 2), "Chd", ""),
        ("breast-cancer-wisconsin.data", None, (699, 10, 2), "x11", "x1"),
        ("winequality-red.csv", None, (1599, 11, 6), "quality", ""),
        ("heart_scale", None, (270, 13, 2), "class", ""),
        ("a1a", None, (1605, 119, 2), "class", "x12,x60,x89,x96,x111,x116"),
        ("titanic.csv", "Survived", (891, 11, 2), "Survived", "PassengerId,Name,Ticket,Cabin"),
        ("Heart.csv", None, (303, 14, 2), "AHD", "Unnamed: 0"),
        ("Raisin_Dataset.xlsx", None, (900, 7, 2), "Class", ""),
    ],
)
def test_published_files_read_to_their_shape(data, name, given, shape, target, aside):
    source = open_source(data / "as-published" / name, Reading(target=given))
    known = source.understood
    assert tuple(known.describe()["table"].values()) == (*shape, target)
    assert ",".join(known.set_aside) == aside
    assert np.array_equal(new_rows(source.path, known), known.table.values, equal_nan=True)


@pytest.mark.parametrize("name", ["credit.csv", "heart.csv", "bank.csv.gz", "mnist5k.csv.gz"])
def test_a_file_and_its_dataframe_agree(data, name):
    known = open_source(data / name).understood
    values = values_for(pd.read_csv(data / name), known.table.columns, known.names, known.named)
    assert np.allclose(values, known.table.values, rtol=1e-14, atol=0, equal_nan=True)
    assert set(known.set_aside.values()) <= {"constant"}


def test_a_small_csv_needs_no_heavy_library(tmp_path):
    (tmp_path / "t.csv").write_text("a,b,y\n1.5,x,0\n?,y,1\n2,y,1\n")
    code = (
        "import sys; from ateam.tables.sources import open_source;"
        "open_source('t.csv').write_kept([0], [0], '.');"
        "print({'pandas', 'sklearn', 'scipy', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path) == b"set()\n"


def test_a_workbook_keeps_text_as_text_and_dates_as_dates(tmp_path):
    day = datetime.datetime(2024, 1, 31)
    rows = [["zip", "note", "day", "size", "y"], ["00202", "=1+1", day, None, 1]]
    rows += [["10115", "plain", day.replace(month=3), 2.5, 2], ["10115", "plain", day, 3, 2]]
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    for row in [["A title"], [], *rows]:
        sheet.append([None, *row])
    sheet["C4"].data_type = "s"
    book.save(tmp_path / "t.xlsx")
    source = open_source(tmp_path / "t.xlsx")
    assert source.understood.table.values[1].tolist() == [10115, 1, 19813, 2.5]
    assert source.understood.table.classes.tolist() == [1, 2]
    kept = openpyxl.load_workbook(source.write_kept([0, 1], range(4), tmp_path))["Data"]
    assert list(map(list, kept.values)) == rows[:3]
    assert kept["B2"].data_type == "s"


def test_a_workbook_keeps_every_digit_and_text_that_looks_like_markup(tmp_path):
    cells = [["x", "note", "y"], [0.1 + 0.2, "<r>a & b</r>", True], [1e300, "http://a.b", False]]
    table = ListedTable(cells[0], list(zip(*cells[1:], strict=True)))
    path = workbook._write("Data", table, [0, 1], [0, 1, 2], tmp_path / "t")
    assert open_source(path).raw.rows_as_given([0, 1], [0, 1, 2])[1:] == [*map(tuple, cells[1:])]


def test_a_cell_merged_downwards_belongs_to_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in ([], ["x", "y"], [0.5, "a"], [1.5], [2.5, "b"], [3.5]):
        book.active.append([None, *row])
    for merged in ("C3:C4", "C5:C9", "A1:A4"):
        book.active.merge_cells(merged)
    book.save(path := tmp_path / "t.xlsx")
    assert open_source(path).understood.table.labels.tolist() == [0, 0, 1, 1]


def test_a_sheet_is_chosen_by_name_or_position(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "t.xlsx") as book:
        for name in ("first", "second"):
            frame = pd.DataFrame({"x": [0.5, 1.5], name: ["a", "b"]})
            frame.to_excel(book, sheet_name=name, index=False)
    targets = [open_source(path, Reading(sheet=at)).understood.target for at in (None, 2, "Second")]
    assert targets == ["first", "second", "second"]
    with pytest.raises(InputError, match=r"no sheet 'secnd'\. Did you mean 'second'"):
        open_source(path, Reading(sheet="secnd"))


def test_a_far_cell_counts_against_the_limits_only_if_it_is_filled(tmp_path):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [0.5, "a"], [1.5, "b"]):
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.00"
    book.save(path := tmp_path / "t.xlsx")
    assert open_source(path).understood.n_rows == 2
    book.active["XFD1048576"] = 1
    book.save(path)
    with pytest.raises(InputError, match="cells; the limit"):
        open_source(path)


def test_parquet_keeps_its_types_and_its_index_is_no_target(tmp_path):
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3, 1], "Int8"),
            "kind": pd.Categorical(["7", "8", "7", "7"], ["6", "7", "8"]),
            "day": pd.to_datetime(["2024-01-31", "2024-02-01", None, "2024-01-31"], utc=True),
            "y": ["01", "02", "01", "02"],
        },
        index=[9, 2, 4, 30],
    )
    frame.to_parquet(tmp_path / "t.parquet")
    source = open_source(tmp_path / "t.parquet")
    table = source.understood.table
    assert table.classes.tolist() == ["01", "02"]
    assert [column.kind for column in table.columns] == ["number", "category", "date"]
    assert np.array_equal(
        table.values, table_from(frame.iloc[:, :3], frame.y).table.values, equal_nan=True
    )
    kept = pd.read_parquet(source.write_kept([1, 2], [0, 1, 2], tmp_path))
    pd.testing.assert_frame_equal(kept, frame.iloc[1:3].reset_index(drop=True))


def test_arff_may_mix_dense_and_sparse_rows_and_declare_its_target(tmp_path):
    header = "% note\n@relation r\n@attribute y{no,yes}\n@attribute 'a b' real [0, 9]\n"
    header += "@attribute code {1, 2}\n@outputs y\n@data\n"
    (path := tmp_path / "t.dat").write_text(header + "yes, 1.50, 2\n{2 2}\nno, <null>, 1\n")
    source = open_source(path)
    assert [column.kind for column in source.understood.table.columns] == ["number", "category"]
    kept = source.write_kept([0, 1, 2], [0, 1], tmp_path).read_text()
    assert kept == "y,a b,code\nyes,1.50,2\nno,0,2\nno,,1\n"
    path.write_text(header + "yes, 1, 2\n'50%', 1, 2\n")
    with pytest.raises(InputError, match=r"50%.*line 9"):
        open_source(path)


def test_libsvm_keeps_its_labels_and_new_rows_may_be_narrower(tmp_path):
    (path := tmp_path / "t").write_text("+1 1:0.5 3:2\n-1 2:1 # note\n")
    source = open_source(path)
    assert source.write_kept([0], [0, 1], tmp_path).read_text() == "x1,x2,class\n0.5,0,+1\n"
    path.write_text("0 1:4\n")
    assert new_rows(path, source.understood).tolist() == [[4, 0, 0]]
    path.write_text("1 1:1\n0 999999999:1\n")
    with pytest.raises(InputError, match="columns; the limit"):
        open_source(path)


def test_bundled_sets():
    source = open_source("sklearn:wine")
    assert (source.path, source.understood.n_rows) == (None, 178)
    with pytest.raises(InputError, match="Did you mean 'iris'"):
        open_source("sklearn:irris")


def test_openml_goes_through_scikit_learns_loader(monkeypatch):
    def stand_in(name=None, data_id=None, **options):
        if name != "toy" and data_id != 61:
            raise URLError("no route")
        frame = pd.DataFrame({"y": pd.Categorical(["a", "b"]), "x": [0.5, 1.5]})
        return Bunch(frame=frame, target_names=["y"])

    monkeypatch.setattr("sklearn.datasets.fetch_openml", stand_in)
    assert [open_source(f"openml:{name}").understood.target for name in ("toy", 61)] == ["y", "y"]
    with pytest.raises(InputError, match=r"Cannot get 'other' from OpenML.*no route"):
        open_source("openml:other")


def test_a_table_from_memory_is_written_with_its_labels(tmp_path):
    X = pd.DataFrame({"n": [1, 2, 5], "t": ["=A1", "b", None]}, index=[7, 8, 9])
    source = source_of(X, ["+", None, "-"])
    assert source.kept_frame([2], [0]).to_dict("index") == {9: {"n": 5}}
    assert source.write_kept([0, 2], [0, 1], tmp_path).read_text() == "n,t,class\n1,'=A1,+\n5,,-\n"


def test_composed_text_cannot_become_a_formula():
    harmless = ["-1", "+1", "-", "+", "+/-", "-2.5e-3", "<=50K", "a\rb"]
    formulas = ["=1+1", "-1+A1", "+SUM(A1)", "@A1", " =A1", "\t=A1"]
    written = pd.read_csv(io.BytesIO(composed_csv([cell] for cell in ["=h", *harmless, *formulas])))
    assert written["'=h"].tolist() == harmless + ["'" + text for text in formulas]
