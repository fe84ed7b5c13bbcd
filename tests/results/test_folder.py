import json
from pathlib import Path

import pytest

import ateam
from ateam.errors import InputError
from ateam.results.files import located, read_json
from ateam.results.folder import ResultFolder
from tests.people import QUICK, people


def publish(path, files, finished=True, **options):
    with ResultFolder(path, files, **options) as folder, folder.publishing(finished) as staged:
        (staged / "result.json").write_text(json.dumps({"written": files}))
        for name, text in files.items():
            (staged / name).write_text(text)


def contents(path):
    return {str(file.relative_to(path)): file.read_bytes() for file in path.rglob("*.*")}


def test_an_earlier_result_is_replaced_only_when_asked(tmp_path):
    publish(tmp_path, {"a.csv": "old"})
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"already holds a result.*--overwrite"):
        publish(tmp_path, {"a.csv": "new"})
    assert contents(tmp_path) == before
    publish(tmp_path, {"a.csv": "new"}, overwrite=True)
    assert (tmp_path / "a.csv").read_text() == "new"


def test_replacing_removes_stale_files_but_none_that_the_user_made_or_changed(tmp_path):
    publish(tmp_path, {"stale.csv": "old", "edited.csv": "old"})
    for name in ("edited.csv", "notes.txt"):
        (tmp_path / name).write_text("mine")
    publish(tmp_path, {"a.csv": "new"}, overwrite=True)
    assert set(contents(tmp_path)) == {"a.csv", "edited.csv", "notes.txt", "result.json"}


@pytest.mark.parametrize("options", [{}, {"resume": True}])
def test_a_users_file_of_the_same_name_is_not_replaced(tmp_path, options):
    (tmp_path / "a.csv").write_text("mine")
    with pytest.raises(InputError, match=r"a file called a\.csv"):
        publish(tmp_path, {"a.csv": "new"}, **options)
    assert contents(tmp_path) == {"a.csv": b"mine"}


def test_the_input_is_never_replaced_under_any_name(tmp_path):
    (tmp_path / "a.csv").write_text("mine")
    (tmp_path / "link").symlink_to("a.csv")
    with pytest.raises(InputError, match="its own input"):
        publish(tmp_path, {"a.csv": "new"}, inputs=[tmp_path / "link"], overwrite=True)
    assert (tmp_path / "a.csv").read_text() == "mine"


def test_a_failure_while_writing_leaves_the_earlier_result_whole(tmp_path):
    publish(tmp_path, {"a.csv": "old"})
    before = contents(tmp_path)
    with pytest.raises(TypeError):
        publish(tmp_path, {"a.csv": "new", "b.csv": None}, overwrite=True)
    assert contents(tmp_path) == before


def test_a_crash_between_two_moves_shows_the_new_result_whole(tmp_path, monkeypatch):
    publish(tmp_path, {"a.csv": "old", "b.csv": "old"})
    move = Path.replace

    def dying(path, to):
        if path.name == "b.csv":
            raise SystemExit
        return move(path, to)

    new = {"a.csv": "new", "b.csv": "new"}
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", dying)
        publish(tmp_path, new, overwrite=True)
    assert read_json(tmp_path)["written"] == new
    assert {name: located(tmp_path, name).read_text() for name in new} == new


def test_an_unfinished_result_goes_beside_a_finished_one(tmp_path):
    publish(tmp_path, {"a.csv": "whole"})
    publish(tmp_path, {"a.csv": "part"}, finished=False, overwrite=True)
    assert (tmp_path / "a.csv").read_text() == "whole"
    assert (tmp_path / "unfinished/a.csv").read_text() == "part"


def test_two_runs_cannot_share_a_folder(tmp_path):
    with ResultFolder(tmp_path), pytest.raises(InputError, match="Another run"):
        publish(tmp_path, {})


def test_a_report_that_cannot_be_drawn_costs_no_result(tmp_path, monkeypatch):
    monkeypatch.setattr("ateam.report.write_report", lambda folder: 1 / 0)
    with pytest.warns(RuntimeWarning, match=r"report\.html is left out: ZeroDivisionError"):
        result = ateam.reduce(people(), "plan", out=tmp_path, **QUICK)
    assert ateam.load(tmp_path).rows.tolist() == result.rows.tolist()
