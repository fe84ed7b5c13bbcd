"""format-1/ was written by release 0.1.0 from `tests.people`. Every release has to open it.

Never write it again: add a folder for a new format. Its report.html is left out for its size.
"""

import shutil
from pathlib import Path

import ateam
from ateam.cli import main
from tests.people import read_cells

STORED = Path(__file__).with_name("format-1")


def test_format_1_opens_and_predicts_as_it_did():
    result = ateam.load(STORED / "result")
    expected = read_cells(STORED / "new-rows.csv").expected
    assert result.predict(STORED / "new-rows.csv").tolist() == expected.tolist()
    assert result.table.plan.tolist() == read_cells(STORED / "result/reduced.csv").plan.tolist()
    assert result.estimate.folds == 5 and result.frontier and len(result.history)


def test_format_1_gets_a_new_report(tmp_path):
    folder = shutil.copytree(STORED / "result", tmp_path / "result")
    assert main(["report", str(folder)]) == 0
    assert "joined" in (folder / "report.html").read_text("utf-8")
