from dataclasses import replace

import pytest

from ateam import InputError
from ateam.team import checkpoint as journal
from ateam.team.checkpoint import Checkpoint
from tests.team.searches import problem_of, search_of, solved

ASKED = {"data": "f" * 64, "seed": 0}


@pytest.fixture
def finished(tmp_path):
    """The outcomes of a run, and its checkpoint's file."""
    checkpoint = Checkpoint(tmp_path, ASKED)
    return solved([search_of("a"), search_of("b")], 2, None, checkpoint), checkpoint.path


def resumed(path):
    return solved([search_of("a"), search_of("b")], 1, None, Checkpoint(path.parent, ASKED, True))


@pytest.mark.parametrize("share", [0.05, 0.3, 0.61, 0.999, 1])
def test_a_journal_cut_at_any_byte_goes_on_to_the_same_end_and_repeats_no_job(finished, share):
    outcomes, path = finished
    whole = path.read_bytes()
    head = whole.index(b"\n") + 1
    path.write_bytes(whole[: head + round(share * (len(whole) - head))])
    assert resumed(path) == outcomes
    assert sorted(path.read_bytes().splitlines()) == sorted(whole.splitlines())


@pytest.mark.parametrize("place", [1, 2, 49])
def test_a_changed_byte_is_reported_with_its_line_and_the_file_is_left(finished, place):
    _, path = finished
    lines = path.read_bytes().splitlines(keepends=True)
    lines[place - 1] = lines[place - 1].replace(b",", b";", 1)
    path.write_bytes(damaged := b"".join(lines))
    with pytest.raises(InputError, match=f"damaged at line {place}. .*--overwrite"):
        resumed(path)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("contents", [b"", b"\0" * 300, b"some notes\n"])
def test_a_file_that_is_no_journal_is_reported(tmp_path, contents):
    (path := Checkpoint(tmp_path, ASKED).path).write_bytes(contents)
    with pytest.raises(InputError, match="damaged at line 1"):
        resumed(path)


def test_every_change_is_named(tmp_path, monkeypatch):
    Checkpoint(tmp_path, ASKED)
    monkeypatch.setattr(journal, "version", lambda _: "99")
    with pytest.raises(InputError, match=r"data, seed \(was 0, now 1\), the version of ateam"):
        Checkpoint(tmp_path, {"data": "e" * 64, "seed": 1}, resume=True)


def test_without_resume_the_past_is_dropped(finished):
    _, path = finished
    assert Checkpoint(path.parent, ASKED).past(Checkpoint.key(search_of("a"))) == []
    assert len(path.read_bytes().splitlines()) == 1


def test_a_search_asked_something_else_under_an_old_name_has_no_past():
    search = search_of()
    others = search_of(problem=problem_of(149)), search_of(seed=1), replace(search, job_work=5)
    assert Checkpoint.key(search) == Checkpoint.key(search_of())
    assert Checkpoint.key(search) not in map(Checkpoint.key, others)
