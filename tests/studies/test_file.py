"""The experiment's file, its errors, and the command's flags."""

import json
from pathlib import Path

import jsonschema
import pytest
from sklearn.svm import SVC

from ateam.baselines import CNN
from ateam.cli import main
from ateam.config.loader import load_yaml
from ateam.studies.data import locate
from ateam.studies.plan import Plan
from ateam.studies.settings import DataSet

CONFIGS = sorted((Path(__file__).parents[2] / "configs").glob("*.yaml"))
TABLE = "x,y\n" + "1,a\n2,b\n" * 10
START = "data: [sklearn:iris]\nmethods:\n  - full\n"


@pytest.fixture
def dry_run(tmp_path, capsys):
    def dry_run(text, *flags):
        (tmp_path / "e.yaml").write_text(text)
        status = main(["run", str(tmp_path / "e.yaml"), "--dry-run", "--json", *flags])
        out, err = capsys.readouterr()
        return err if status == 2 else json.loads(out)

    return dry_run


@pytest.mark.parametrize(
    ("rest", "line", "words"),
    [
        ("fold: 3", 4, "no setting 'fold'. Did you mean 'folds'?"),
        ("  - dorp3", 4, "Did you mean 'drop3'?"),
        ("  - use: ateam\n    efort: fast", 5, "Did you mean 'effort'?"),
        ("  - use: cnn\n    neighbors: 3", 5, "Did you mean 'neighbours'?"),
        ("  - name: x\n    agents:\n    - annealing\n    - tabu-row", 7, "'tabu-rows'?"),
        ("  - name: x\n    clustering: kcaa", 5, "Did you mean 'kca'?"),
        ("classifiers:\n  - 1nn\n  - treee", 6, "Did you mean 'tree'?"),
        ("metric: acuracy", 4, "Did you mean 'accuracy'?"),
        ("  - use: ateam\n    sweep:\n      populaton: [2]", 6, "Did you mean 'population'?"),
        ("  - use: random\n    sweep:\n      sise: [2]", 6, "Did you mean 'size'?"),
        ("  - ateam\nsweep:\n  population: [2, 0]", 6, "greater than or equal to 1"),
        ("  - ateam\nsweep:\n  population: 2", 6, "as a list"),
        ("sweep:\n  population: [2]", 5, "no method searches"),
        ("  - rows: cnn\n    max_rows: 5", 5, "does not search"),
        ("  - full", 4, "two called 'full'"),
        ("  - columns: relieff\n    sites: 2", 5, "at sites"),
        ("sites:\n  cuont: 2", 5, "Did you mean 'count'?"),
    ],
)
def test_an_error_names_its_line_and_the_likely_spelling(dry_run, rest, line, words):
    message = dry_run(START + rest)
    assert f"e.yaml, line {line}: " in message and words in message


def test_a_dry_run_counts_the_cells_and_those_that_are_done(dry_run, tmp_path, capsys):
    text = START + "  - {use: random, sweep: {size: [5, 10]}}\nseeds: [0, 1]\nfolds: 2\nworkers: 1"
    out = ["--out", str(tmp_path / "out")]
    assert dry_run(text, *out)["cells"] == 12 and not (tmp_path / "out").exists()
    assert main(["run", str(tmp_path / "e.yaml"), *out, "--set", "seeds=1"]) == 0
    assert "Ran 6 cells" in capsys.readouterr().out
    assert dry_run(text, *out)["done"] == 6


def test_set_reaches_into_lists_by_name_or_index(dry_run):
    flags = ["--set", "methods.cnn.neighbours=3", "--set", "methods.0.name=all", "--set", "folds=2"]
    counted = dry_run(START + "  - cnn", *flags)
    assert counted["methods"] == ["all", "cnn(neighbours=3)"] and counted["cells"] == 4
    assert "Did you mean 'cnn'?" in dry_run(START + "  - cnn", "--set", "methods.cn.name=x")
    assert "KEY=VALUE" in dry_run(START, "--set", "folds")


def test_paths_start_at_the_file_and_names_lie_in_the_data_folder(dry_run, tmp_path):
    (sets := tmp_path / "sets").mkdir()
    for name in ("near.csv", "named.csv", "copied.csv"):
        (sets / name).write_text(TABLE)
    text = """methods: [full]
data:
  - sets/near.csv
  - named
  - {name: copied, source: openml:1}
  - {name: remote, source: openml:2}
  - {name: absent, optional: true}"""
    found = [each["source"] for each in dry_run(text, "--data", str(sets))["data"]]
    assert found == [*(str(sets / f"{n}.csv") for n in ("near", "named", "copied")), "openml:2"]
    assert "no data set 'named'" in dry_run(text)
    assert "Did you mean 'named'?" in dry_run("methods: full\ndata: namd\ndata_folder: sets")
    assert "too few for 11 folds" in dry_run("methods: full\ndata: sets/near.csv\nfolds: 11")


def test_a_methods_own_settings_win_over_the_experiments():
    methods = ["ateam", {"name": "own", "population": 2}, "cnn"]
    config = {"data": "sklearn:iris", "methods": methods, "population": 5}
    variants = Plan(config | {"sweep": {"window": [1, 2]}}).variants
    assert [(each.label, each.method.population) for each in variants[:4:3]] == [
        ("ateam (window=1)", 5),
        ("own (window=2)", 2),
    ]
    assert [each.label for each in variants[4:]] == ["cnn"]


def test_objects_of_one_class_are_told_apart_by_their_settings():
    config = {"data": "sklearn:iris", "methods": [CNN(), CNN(neighbours=3)]}
    plan = Plan(config | {"classifiers": [SVC(), SVC(C=2)], "folds": 2})
    cells = list(plan.cells(*plan.sources[0]))
    assert {cell.place.method for cell in cells} == {"cnn", "cnn(neighbours=3)"}
    assert {cell.place.classifier for cell in cells} == {"SVC", "SVC(C=2)"}
    assert len({cell.key for cell in cells}) == 8


def test_a_failed_cell_gives_the_status_one(tmp_path, capsys):
    text = START + "  - {clustering: {use: ss, size: 30}, max_rows: 6}\nfolds: 2\nworkers: 1"
    (file := tmp_path / "e.yaml").write_text(text)
    assert main(["run", str(file), "--out", str(tmp_path / "out")]) == 1
    assert "ateam failed in 2 of its cells: One row from each" in capsys.readouterr().err


def test_a_script_is_not_taken_for_the_data_set_of_its_name(tmp_path):
    for name in ("mine.csv", "mine.py", "mine.yml"):
        (tmp_path / name).touch()
    assert locate(DataSet(name="mine"), tmp_path, tmp_path) == str(tmp_path / "mine.csv")


@pytest.mark.parametrize("file", CONFIGS, ids=lambda file: file.stem)
def test_a_shipped_file_needs_no_local_data_and_fits_the_schema(file, capsys):
    assert main(["schema"]) == 0
    schema, values = json.loads(capsys.readouterr().out), load_yaml(file.read_text())[0]
    jsonschema.validate(values, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(values | {"methods": [{"name": "x", "efort": "fast"}]}, schema)
    assert main(["run", str(file), "--dry-run"]) == 0


@pytest.mark.parametrize("file", ["wine.csv", "sets/wine.csv.gz", "wine.csv.bz2", "wine.arff.xz"])
def test_a_data_set_is_called_after_its_file_however_that_is_packed(file):
    assert DataSet(source=file).label == "wine"
