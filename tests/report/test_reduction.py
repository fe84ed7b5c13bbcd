import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import ateam
from ateam.cli import main
from ateam.report import plots
from ateam.report.reduction import page_of
from ateam.results.portrait import PORTRAIT, read_portrait
from ateam.results.record import History, Record
from tests.report.samples import NASTY, nasty_table, record_in, text_of, traces_of


def test_it_opens_with_the_answer_and_then_has_each_part_in_order(reduction):
    record = record_in(reduction)
    score, margin = (100 * record["estimate"][key] for key in ("reduced", "margin"))
    assert text_of(reduction, "h1").startswith(f"Kept {len(record['rows'])} of 120 rows and ")
    assert f"accuracy is {score:.1f} ± {margin:.1f}%" in text_of(reduction, "h1")
    assert re.findall(r'<section id="(\w+)"', (reduction / "report.html").read_text("utf-8")) == [
        *("frontier", "projection", "columns", "classes", "recall", "confusion"),
        *("search", "agents", "rows", "repeat"),
    ]


@pytest.mark.parametrize(
    ("changes", "ending"),
    [
        ({"reduced": 0.8}, "which is 10.0 ± 2.0 points below the full table."),
        ({"reduced": 0.95}, "which is 5.0 ± 2.0 points above the full table."),
        ({"reduced": 0.91}, "no measurable change from the full table (+1.0 ± 2.0 points)."),
        (
            {"reduced": 0.8, "margin": None, "difference_margin": None},
            "is 80.0%, which is 10.0 points below the full table.",
        ),
    ],
)
def test_the_answer_claims_a_difference_only_beyond_its_margin(reduction, changes, ending):
    record = Record.read(reduction)
    estimate = replace(record.estimate, **{"full": 0.9, "difference_margin": 0.02} | changes)
    page = page_of(record.model_copy(update={"estimate": estimate}), None)
    assert page.answer.replace("\xa0", " ").endswith(ending)


def test_the_plots_hold_the_records_figures(reduction):
    record, figures = Record.read(reduction), plots(reduction)
    estimate, marks = record.estimate, traces_of(figures["frontier"])
    assert marks["sizes tried"].y == tuple(point.score for point in record.frontier)
    assert marks["the choice"].x == (len(record.rows),)
    assert (marks["full table"].x, marks["full table"].y) == ((120,), (estimate.full,))
    assert marks["random rows"].y == (estimate.random,)
    confusion = np.array(estimate.confusion)
    assert np.array_equal(figures["confusion"].data[0].text, confusion)
    recall = traces_of(figures["recall"])["reduced table"].x
    assert recall == pytest.approx(np.diag(confusion) / confusion.sum(axis=1))
    shares = traces_of(figures["classes"])["kept rows"].x
    assert shares == pytest.approx(np.array(record.kept_class_counts) / len(record.rows))
    jobs = sorted(job for trace in figures["search"].data[1:] for job in trace.x)
    assert jobs == list(range(1, len(record.history.cost) + 1))


def test_the_projection_marks_the_kept_rows_and_the_wrong_label(reduction):
    marks = traces_of(plots(reduction)["projection"])
    rows = {
        name: sorted(int(re.search(r"row (\d+)", text)[1]) for text in marks[name].hovertext)
        for name in ("kept row", "suspect row")
    }
    assert rows == {"kept row": record_in(reduction)["rows"], "suspect row": [0]}


def test_the_kept_rows_are_shown_as_they_were_given(reduction):
    portrait, table = read_portrait(reduction), nasty_table().astype(str)
    assert portrait.header[:2] == list(NASTY[:2])
    assert portrait.cells == {
        row: table.loc[row, portrait.header].tolist() for row in record_in(reduction)["rows"]
    }


def test_the_report_is_drawn_again_without_the_source(reduction, tmp_path):
    copy = shutil.copytree(reduction, tmp_path / "copy")
    (copy / "report.html").unlink()
    assert not main(["report", str(copy)])
    saved_again = ateam.load(copy).save(tmp_path / "again")
    for folder in (copy, saved_again):
        assert (folder / "report.html").read_bytes() == (reduction / "report.html").read_bytes()


def test_a_missing_portrait_costs_its_sections_and_a_damaged_one_is_named(reduction, tmp_path):
    copy = shutil.copytree(reduction, tmp_path / "copy")
    (copy / PORTRAIT).write_text("{")
    with pytest.raises(ateam.InputError, match=f"damaged: {PORTRAIT}"):
        plots(copy)
    (copy / PORTRAIT).unlink()
    assert set(plots(reduction)) - set(plots(copy)) == {"projection", "columns"}


def test_a_result_plots_without_a_folder_and_suggests_a_name():
    result = ateam.reduce(nasty_table(), target=4, effort="fast", estimate=False)
    point = result.at(0 if not result.frontier[0].chosen else 1)
    assert len(traces_of(point.plot("projection"))["kept row"].x) == len(point.rows)
    with pytest.raises(ateam.InputError, match="Did you mean 'frontier'"):
        result.plot("fronteir")


def test_with_no_estimate_and_no_frontier_nothing_is_claimed(tmp_path):
    ateam.reduce(
        nasty_table(),
        target=4,
        effort="fast",
        estimate=False,
        max_rows=3,
        max_columns=1,
        out=tmp_path,
    )
    assert text_of(tmp_path, "h1").endswith("1 of 3 columns, at a cost that was not estimated.")
    assert not {"frontier", "recall", "confusion"} & set(plots(tmp_path))
    assert "saw: optimistic" in (tmp_path / "report.html").read_text("utf-8")


def test_an_unfinished_run_says_so(tmp_path):
    def interrupt(doing, share):
        if doing == "estimating":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ateam.reduce(nasty_table(), target=4, effort="fast", out=tmp_path, progress=interrupt)
    assert text_of(tmp_path, "h1").startswith("Unfinished: the best so far keeps")


def test_the_full_table_as_the_choice_is_said_plainly(reduction):
    record = Record.read(reduction)
    frontier = [point._replace(chosen=point.max_rows is None) for point in record.frontier]
    page = page_of(record.model_copy(update={"frontier": frontier, "rows": [*range(120)]}), None)
    assert page.answer.startswith("No smaller size did as well, so all 120 rows and")


def test_the_size_is_bounded_whatever_the_table_and_the_search(tmp_path):
    rng = np.random.default_rng(0)
    y = np.array([f"{'<&>' * 100}{label}" for label in range(500)])[np.arange(5000) % 500]
    result = ateam.reduce(
        rng.normal(size=(5000, 3)), y, effort="fast", max_rows=500, estimate=False
    )
    folder, jobs = result.save(tmp_path), 50_000
    costs, matrix = np.linspace(1, 0.1, jobs).tolist(), rng.integers(9, size=(500, 500)).tolist()
    estimate = ateam.results.record.Estimate(
        "accuracy", 0.5, 0.5, 0.5, 0.1, 0.1, 1, 9, 500, 3, False, matrix, matrix
    )
    huge = {
        "rows": list(range(10**6)),
        "columns": [f"{'<&>' * 100}{at}" for at in range(10_000)],
        "dropped_columns": [f"{'<&>' * 100}-{at}" for at in range(10_000)],
        "estimate": estimate,
        "history": History(
            agent=["annealing"] * jobs, cost=costs, best_cost=costs, work=[], improved=[]
        ),
    }
    page = page_of(result.record.model_copy(update=huge), read_portrait(folder))
    assert len(page.html()) < 6_000_000
    assert len(page.plot("confusion").data[0].z) == 15


def test_a_run_with_its_report_imports_no_slow_library(tmp_path):
    nasty_table().to_csv(tmp_path / "t.csv", index=False)
    script = (
        "import sys, ateam; ateam.reduce('t.csv', out='out', effort='fast');"
        "print({'sklearn', 'pandas', 'plotly.graph_objs'} & set(sys.modules))"
    )
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert said.strip() == "set()"
    assert (tmp_path / "out" / "report.html").is_file()
