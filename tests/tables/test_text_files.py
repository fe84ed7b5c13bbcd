import csv
import gzip

import numpy as np
import pytest

from ateam.errors import InputError
from ateam.results.predictor import Layout
from ateam.settings import Reading
from ateam.tables import limits
from ateam.tables.formats import files
from ateam.tables.sources import open_source

HEADER = "size,town,count,class\n"
BODY = "1.5,Zürich,7,a\n2.25,Besançon,,b\n-3.5,Zürich,00202,a\n4.0,Besançon,9,b\n" * 10
CLEAN = HEADER + BODY
SEMICOLONS = CLEAN.replace(",", ";")
VARIANTS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "decimal commas": SEMICOLONS.replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned": CLEAN.replace(",,", ",NA,").replace(",", "   "),
    "spaces": CLEAN.replace(",", ", "),
    "spaces and quotes": CLEAN.replace(",Zürich", ', "Zürich"'),
    "excel hint": "sep=;\n" + SEMICOLONS,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "question marks": CLEAN.replace(",,", ",?,"),
    "title": "Survey of towns,,,\n,,,\n" + CLEAN,
    "details": "Survey\nExported,2024\n# by hand, twice\n\n" + CLEAN,
    "group names": "Details,,Values,\n" + CLEAN,
    "units": HEADER + "cm,,-,\n" + BODY,
    "numpy header": "# " + CLEAN,
    "blank rows": CLEAN.replace("9,b\n", "9,b\n,,,\n\n"),
    "spaces only": CLEAN.replace("9,b\n", "9,b\n  \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "total": CLEAN + "Total,,99,\n",
    "total with a count": CLEAN + "Ergebnis,,99,40\n",
    "total further right": CLEAN + ",TOTAL (all),99,40\n",
    "total first": HEADER + "Total,,99,40\n" + BODY,
    "repeated group names": "A,A,B,B\n" + CLEAN,
    "merged names": "Details,,,class\nsize,town,count,\n" + BODY,
    "merged names below": "size,town,,class\n,,count,\n" + BODY,
    "page number": "Survey,,,,page 1\n" + CLEAN.replace("\n", ",\n"),
    "legend": CLEAN.replace("\n", ",,\n").replace(",,\n", ",,a: small\n", 3),
    "footnote": CLEAN + "Source: a survey\n",
    "repeated header": HEADER + BODY[: len(BODY) // 2] + HEADER + BODY[len(BODY) // 2 :],
    "label slip": CLEAN.replace(",a\n", ", a \n", 1),
    "end-of-file mark": CLEAN + "\x1a",
    "gzip": gzip.compress(CLEAN.encode()),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
} | {encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")}


@pytest.fixture(params=["small", "large"])
def saved(request, tmp_path, monkeypatch):
    """Saves a file. Each test runs through the parser for small files and the one for large."""

    def save(contents, name="t.csv"):
        data = contents.encode() if isinstance(contents, str) else contents
        if request.param == "large":
            monkeypatch.setattr(files, "LARGE_FILE", max(8, len(data) * 9 // 10))
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_reads_as_the_clean_file(saved, variant):
    known = open_source(saved(VARIANTS[variant])).understood
    assert (known.names, known.target, known.n_rows) == (("size", "town", "count"), "class", 40)
    assert known.table.columns[1].categories == ("Besançon", "Zürich")
    expected = [[1.5, 1, 7], [2.25, 0, np.nan], [-3.5, 1, 202], [4, 0, 9]] * 10
    assert np.array_equal(known.table.values, expected, equal_nan=True)
    assert known.table.classes[known.table.labels].tolist() == ["a", "b"] * 20


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (BODY, ("x1", "x2", "x3")),
        (",,,a\n" + BODY, ("x1", "x2", "x3")),
        ("1,5;2,5;a\n3,5;1,0;b\n" * 9, ("x1", "x2")),
        ("y,n,a\nn,y,b\n" * 9, ("x1", "x2")),
        ("p,q,r\n" + "y,n,a\nn,y,b\n" * 9, ("p", "q")),
        ("2019,2020,class\n" + "5,1,a\n2,7,b\n" * 9, ("2019", "2020")),
        ("0,1,2,3\n" + "5,1,4,0\n2,7,1,1\n" * 9, ("0", "1", "2")),
        ("a,a,,class\n" + "5,1,4,0\n2,7,1,1\n" * 9, ("a", "a.1", "Unnamed: 2")),
        ("p q\n" + "".join(f"r{at} {at % 3} {at % 2}\n" for at in range(18)), ("Unnamed: 0", "p")),
    ],
)
def test_a_header_is_told_from_data(saved, text, names):
    known = open_source(saved(text)).understood
    assert known.names == names
    assert known.n_rows == text.count("\n") - known.named


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("10 2 ? NA", [2, 10]),
        ("+1 -1", ["+1", "-1"]),
        ("01 1", ["01", "1"]),
        ("1.0 2.0", [1.0, 2.0]),
        ("1 1 1.0 2", [1, 2]),
        ("True False", [False, True]),
        ("None Mild", ["Mild", "None"]),
        ("NA EU AS", ["AS", "EU", "NA"]),
        ("ill " * 9 + "ILL. well", ["ill", "well"]),
        ("Yes No Yes No YES no", ["No", "Yes"]),
        ("Y N y n", ["N", "Y"]),
        ("A a B b", ["A", "B", "a", "b"]),
    ],
)
def test_labels_keep_their_spelling(saved, labels, classes):
    rows = "".join(f"{label},{at % 7}\n" for at, label in enumerate(labels.split() * 9))
    known = open_source(saved("y,x\n" + rows), Reading(target=1)).understood
    assert repr(known.table.classes.tolist()) == repr(classes)


@pytest.mark.parametrize(
    ("contents", "phrase"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        ("sep=;\n", "empty"),
        ("word\n" * 9, "one column"),
        (CLEAN + "1,Nice, France,2,a\n", "Row 42 has 5 cells"),
        (CLEAN + '1,Nice,2,"a\n1,Nice,2,b\n', "line 42 is not closed"),
        ('[{"a": 1, "b": 2}]\n' * 9, "JSON"),
        (gzip.compress(CLEAN.encode())[:-20], "Cannot read"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1\0 cut short", "damaged"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_explained(saved, contents, phrase):
    with pytest.raises(InputError, match=phrase):
        open_source(saved(contents))


def test_a_refusal_tells_how_the_file_was_read(saved):
    with pytest.raises(InputError, match="no column 'class'") as refusal:
        open_source(saved(BODY), Reading(target="class"))
    assert "no header" in refusal.value.__notes__[0]


def test_a_full_column_beyond_an_empty_one_is_part_of_the_table(saved):
    assert open_source(saved("p,q,,y\n" + "1,2,,a\n2,1,,b\n" * 9)).understood.target == "y"


def test_a_missing_or_oversized_file_is_explained(saved, monkeypatch):
    path = saved(gzip.compress(CLEAN.encode()), "towns.csv.gz")
    with pytest.raises(InputError, match=r"no file .* Did you mean 'towns\.csv\.gz'"):
        open_source(path.with_name("town.csv"))
    monkeypatch.setattr(limits, "MOST_FILE_BYTES", 500)
    with pytest.raises(InputError, match="more than the limit"):
        open_source(path)


@pytest.mark.parametrize(
    ("contents", "name", "kept"),
    [
        (VARIANTS["blank rows"], "reduced.csv", b"size,count,class\n2.25,,b\n-3.5,00202,a\n"),
        (VARIANTS["decimal commas"], "reduced.csv", b"size;count;class\n2,25;;b\n-3,5;00202;a\n"),
        (VARIANTS["tabs"], "reduced.tsv", b"size\tcount\tclass\n2.25\t\tb\n-3.5\t00202\ta\n"),
        (
            "\ufeff" + BODY.replace("\n", "\r\n"),
            "reduced.csv",
            b"\xef\xbb\xbfx1,x3,x4\r\n2.25,,b\r\n-3.5,00202,a\r\n",
        ),
        (
            VARIANTS["utf-16"],
            "reduced.csv",
            "size,count,class\n2.25,,b\n-3.5,00202,a\n".encode("utf-16"),
        ),
    ],
    ids=range(5),
)
def test_kept_cells_are_written_as_they_were(saved, tmp_path, contents, name, kept):
    path = open_source(saved(contents, "t.txt")).write_kept([6, 1], [2, 0], tmp_path)
    assert (path.name, path.read_bytes()) == (name, kept)


@pytest.mark.parametrize(
    ("training", "new"),
    [
        (CLEAN, "COUNT;Town;size\n202;Zürich;-3,5\n"),
        (CLEAN, "-3.5,Zürich,202\n"),
        (CLEAN, "-3.5,Zürich,202,?\n"),
        (BODY, "-3.5,Zürich,202,a\n"),
        (BODY, "size,town,count\n-3.5,Zürich,202\n"),
    ],
    ids=range(5),
)
def test_new_rows_are_read_with_or_without_names_and_target(saved, training, new):
    known = open_source(saved(training)).understood
    assert Layout.of(known).values(saved(new), known.table.columns).tolist() == [[-3.5, 1, 202]]


@pytest.mark.parametrize("header", ["y,p,q\n", ""])
def test_new_rows_without_a_header_have_the_target_where_the_training_rows_had(saved, header):
    known = open_source(saved(header + "0,5,7\n1,6,9\n" * 9), Reading(target=1)).understood
    assert Layout.of(known).values(saved("1,6,9\n"), known.table.columns).tolist() == [[6, 9]]


@pytest.mark.parametrize(("cell", "value"), [("1.125", 1125), ("1,125", 1.125), ("1.25", 1.25)])
def test_a_new_number_that_leaves_its_mark_open_is_read_as_in_training(saved, cell, value):
    known = open_source(saved(VARIANTS["decimal commas"])).understood
    rows = Layout.of(known).read(saved("size\ttown\tcount\n" + f"{cell}\tZürich\t7\n" * 9))
    assert Layout.of(known).values(rows, known.table.columns)[0, 0] == value
    assert bool(rows.notices) == (value != 1.25)


def test_a_class_of_one_row_is_pointed_out(saved):
    notices = open_source(saved(CLEAN + "85,,,b Total\n")).understood.notices
    assert notices == ("Classes with a single row: 'b Total'.",)


def test_new_rows_of_one_column_are_not_split_or_lost(saved):
    known = open_source(saved(CLEAN.replace("Zürich", "New York"))).understood
    new = saved('town\nNew York\n""\nNew York\n')
    values = Layout.of(known).values(new, known.table.columns[1:2])
    assert np.array_equal(values, [[1], [np.nan], [1]], equal_nan=True)


def test_new_rows_of_gaps_get_their_place_unless_the_file_has_the_target(saved):
    known = open_source(saved(CLEAN)).understood
    layout = Layout.of(known)
    assert layout.read(saved("size,count\n1,2\n,\n\n3,4\n5,6\n")).n_rows == 4
    assert layout.read(saved(VARIANTS["blank rows"])).n_rows == known.n_rows


def test_another_code_page_is_given_once_for_training_and_new_rows(saved):
    path = saved(CLEAN.replace("Zürich", "Москва").replace("ç", "c").encode("cp1251"))
    assert "read as cp1252" in open_source(path).understood.notices[0]
    known = open_source(path, Reading(encoding="cp1251")).understood
    assert known.table.columns[1].categories == ("Besancon", "Москва")
    assert Layout.of(known).values(path, known.table.columns)[0, 1] == 1
    with pytest.raises(InputError, match="no encoding 'cp9'"):
        open_source(path, Reading(encoding="cp9"))


def test_a_windows_letter_far_down_a_file_is_read(saved):
    text = CLEAN.replace("ü", "u").replace("ç", "c") + "1,Århus,3,a\n"
    known = open_source(saved(text.encode("cp1252"))).understood
    assert known.table.columns[1].categories == ("Besancon", "Zurich", "Århus")


@pytest.mark.parametrize("cell", ["\x1b[31m" * 50, "word " * 30_000], ids=["escapes", "long"])
def test_an_odd_cell_does_not_stop_the_reading(saved, cell):
    limit = csv.field_size_limit()
    assert open_source(saved(f"{CLEAN}1,{cell},3,a\n")).understood.n_rows == 41
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize(
    ("last", "n_rows"), [("Average,7,1", 19), ("Average,7,", 18), ("Total,70,9", 18)]
)
def test_a_last_category_is_told_from_a_total(saved, last, n_rows):
    text = "grade,size,y\n" + "Good,1,0\nPoor,2,1\n" * 9 + last + "\n"
    assert open_source(saved(text)).understood.n_rows == n_rows


def test_no_new_row_is_taken_for_a_total(saved):
    known = open_source(saved("grade,size,y\n" + "Average,1,0\nTotal,2,1\n" * 9)).understood
    assert Layout.of(known).read(saved("grade,size,y\nTotal,1,\nAverage,2,\n")).n_rows == 2


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("950 1.250 12.400", [950, 1250, 12400]),
        ("1 1.250 12.400", [1, 1.25, 12.4]),
        ("150 151.125 149.375", [150, 151.125, 149.375]),
        ("950 0.250 12.400", [950, 0.25, 12.4]),
    ],
)
def test_a_point_marks_thousands_only_where_nothing_else_makes_sense(saved, cells, values):
    text = "pay;y\n" + "".join(f"{cell};{at % 2}\n" for at, cell in enumerate(cells.split() * 9))
    known = open_source(saved(text)).understood
    assert known.table.values[:3, 0].tolist() == values
    assert any("thousands" in notice for notice in known.notices) == (1250 in values)


@pytest.mark.parametrize(("name", "aside"), [("CUSTID", True), ("case", True), ("acid", False)])
def test_sorted_numbers_with_wide_gaps_are_an_id_if_their_name_says_so(saved, name, aside):
    rows = "".join(f"{at**2 + 7 * at},{at % 3},{at // 20}\n" for at in range(40))
    assert (name in open_source(saved(f"{name},x,y\n" + rows)).understood.set_aside) == aside


@pytest.mark.parametrize(
    ("name", "aside"), [("Patient No", True), ("subject", True), ("age", False), ("", True)]
)
def test_sorted_numbers_that_recur_are_an_id_if_their_name_says_so(saved, name, aside):
    rows = "".join(f"{at // 3},{at % 3},{at // 45}\n" for at in range(90))
    assert bool(open_source(saved(f"{name},x,y\n" + rows)).understood.set_aside) == aside


def test_a_measurement_under_a_merged_name_is_no_row_number(saved):
    rows = "".join(f"{at % 3},{at**3 % 1009},{at % 2}\n" for at in range(40))
    assert not open_source(saved("size,,y\n" + rows)).understood.set_aside


@pytest.mark.parametrize(("run", "told"), [(20, True), (5, False)])
def test_a_time_stamp_in_a_file_sorted_by_class_is_pointed_out(saved, run, told):
    rows = "".join(f"2024-01-31 10:{at:02},{at % 3},{at // run % 2}\n" for at in range(40))
    notices = open_source(saved("saved,x,y\n" + rows)).understood.notices
    assert any("'saved' rises" in notice for notice in notices) == told


def test_spaces_before_a_cell_are_kept(saved, tmp_path):
    source = open_source(saved(VARIANTS["spaces"]))
    assert source.write_kept([2], [2], tmp_path).read_text() == " count, class\n 00202, a\n"


def test_a_padded_gap_does_not_make_free_text_a_category(saved):
    rows = "".join(f"{at % 7}, {f'note {at}' if at < 12 else ''}, {at % 2}\n" for at in range(60))
    assert open_source(saved("x, note, y\n" + rows)).understood.set_aside == {"note": "free text"}


def test_an_irregular_file_is_refused_if_its_cells_cannot_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "machine_memory", lambda: 2**26)
    (path := tmp_path / "t.csv").write_text("a,b,c,y\n" + "1,2,3,0\n4,5,6,1\n" * 100_000 + "End\n")
    with pytest.raises(InputError, match="line by line needs about"):
        open_source(path)


def test_a_long_file_is_read_in_pieces_that_lose_no_row(tmp_path, monkeypatch):
    monkeypatch.setattr("ateam.tables.formats.large.PIECE_BYTES", 2**18)
    (path := tmp_path / "t.csv").write_bytes((HEADER + BODY * 3000).replace("\n", "\r\n").encode())
    assert path.stat().st_size > files.LARGE_FILE
    source = open_source(path)
    expected = [[1.5, 1, 7], [2.25, 0, np.nan], [-3.5, 1, 202], [4, 0, 9]] * 30_000
    assert np.array_equal(source.understood.table.values, expected, equal_nan=True)
    assert source.write_kept([119_998], [2], tmp_path).read_text() == "count,class\n00202,a\n"
