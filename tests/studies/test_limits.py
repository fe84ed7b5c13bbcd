"""Limits that a data set cannot keep are found before any cell runs."""

import json

import pytest

from ateam import InputError
from ateam.cli import main
from tests.studies.parts import Spy

BOTH = ["sklearn:breast_cancer", "sklearn:iris"]


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        ({"max_rows": 2}, "3 are needed"),
        ({"max_rows": 0.02}, "max_rows allows 2"),
        ({"max_rows": 6, "sites": 3}, "9 are needed for each site"),
        ({"rows": "cnn", "sites": 101}, "from 2 to 100 sites"),
        ({"max_rows": 2, "rows": "enn", "search": "both"}, "3 are needed"),
        ({"sweep": {"max_rows": [1, 2]}}, "max_rows allows 2"),
    ],
    ids=str,
)
def test_a_method_that_cannot_run_on_a_set_is_refused(run, tmp_path, method, cause):
    with pytest.raises(InputError, match=f"tiny.* cannot run on the data set iris: .*{cause}"):
        run([{"rows": Spy}, {"name": "tiny"} | method], data=BOTH)
    assert not Spy.seen and not (tmp_path / "out").exists()


def test_a_rival_may_bring_the_table_within_a_limit(run):
    limited = {"search": "rows", "max_columns": 2, "max_rows": 6}
    with pytest.raises(InputError, match="only rows are searched"):
        run([limited])
    assert not run([limited | {"columns": {"use": "relieff", "size": 2}}]).record.failed


def test_the_rest_of_a_sweep_runs_and_the_dry_run_counts_it(tmp_path, capsys):
    config = {"data": BOTH, "folds": 2, "workers": 1, "effort": "fast", "methods": ["ateam", "cnn"]}
    (file := tmp_path / "study.yaml").write_text(json.dumps(config))
    dry = ["run", str(file), "--dry-run", "--json"]
    assert main([*dry, "--set", "max_rows=2"]) == 2
    assert "ateam cannot run on the data set iris" in capsys.readouterr().err

    file.write_text(json.dumps(config | {"sweep": {"max_rows": [2, 6]}}))
    assert main(dry) == 0
    counted = capsys.readouterr()
    assert json.loads(counted.out)["cells"] == 10
    assert "Left out ateam (max_rows=2) on the data set iris: max_rows allows 2" in counted.err

    assert main(["run", str(file), "--out", str(tmp_path / "out"), "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["cells"], record["failed"]) == (10, 0)
    assert set(record["comparisons"][0]["mean_ranks"]) == {"ateam (max_rows=6)", "cnn"}
    assert "| n/a | n/a |" in (tmp_path / "out/summary.md").read_text()
    assert "Left out" in (tmp_path / "out/report.html").read_text()
