import shlex
import shutil

import ateam
from ateam.cli import main
from ateam.report import plots
from ateam.report.sites import read_page
from tests.report.samples import nasty_table, record_in, text_of, traces_of


def rows_shown(folder):
    return next((each.grid for each in read_page(folder).sections if each.name == "rows"), None)


def test_it_opens_with_what_travelled_and_what_that_scores(sites):
    record, answer = record_in(sites), text_of(sites, "h1")
    assert answer.startswith(f"3 sites sent {record['travelled']['rows']} of 360 rows")
    assert f"is {100 * record['estimate']['reduced']:.1f} ± " in answer


def test_the_plots_hold_the_records_figures(sites):
    record, figures = record_in(sites), plots(sites)
    together = traces_of(figures["scores"])["together"].x
    assert together == tuple(site["score"] for site in record["sites"])
    assert sum(figures["traffic"].data[0].x) == record["travelled"]["bytes"]
    moved = traces_of(figures["rivals"])["moving all the data"]
    assert moved.x == (record["comparison"]["all-data"]["travelled"]["bytes"],)
    assert ateam.load(sites).plot("scores") == figures["scores"]


def test_each_kept_row_stands_beside_its_site_and_number(sites):
    grid, names = rows_shown(sites), [site["name"] for site in record_in(sites)["sites"]]
    assert len(grid.rows) == sum(record_in(sites)["kept_class_counts"])
    for site, row, *cells in grid.rows:
        given = nasty_table(names.index(site)).loc[int(row), grid.header[2:]]
        assert [type(cell)(text) for text, cell in zip(cells, given, strict=True)] == list(given)


def test_an_edited_file_is_not_shown_as_the_kept_rows(sites, tmp_path):
    copy = shutil.copytree(sites, tmp_path / "copy")
    (copy / "reduced.csv").write_text("a,b\n1,2\n")
    assert rows_shown(copy) is None


def test_the_command_repeats_a_run_with_own_columns_and_no_estimate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = ["site a.csv", "site b.csv"]
    for seed, name in enumerate(files):
        nasty_table(seed).to_csv(name, index=False)
    settings = {"columns": "own", "estimate": False, "max_rows": 12, "effort": "fast"}
    ateam.reduce_sites(files, out="first", workers=1, **settings)
    assert text_of(tmp_path / "first", "h1").endswith("at a cost that was not estimated.")
    assert not main([*shlex.split(text_of(tmp_path / "first", "code"))[1:], "-q", "--workers=1"])
    first, again = (record_in(tmp_path / name) for name in ("first", "again"))
    assert [site["rows"] for site in again["sites"]] == [site["rows"] for site in first["sites"]]
    assert again["settings"] == first["settings"]
