"""A saved result of each kind, with names that would break a careless page."""

import pytest

import ateam
from tests.report.samples import NASTY, nasty_table


@pytest.fixture(scope="package")
def reduction(tmp_path_factory):
    home = tmp_path_factory.mktemp("reduction")
    nasty_table().to_csv(home / "it's <b>.csv", index=False)
    ateam.reduce(home / "it's <b>.csv", out=home / "out", effort="fast", keep=[1, 2])
    (home / "it's <b>.csv").unlink()
    return home / "out"


@pytest.fixture(scope="package")
def sites(tmp_path_factory):
    out = tmp_path_factory.mktemp("sites")
    tables = {name: nasty_table(seed) for seed, name in enumerate(NASTY)}
    ateam.reduce_sites(tables, out=out, effort="fast", max_rows=24, compare=True, workers=1)
    return out


@pytest.fixture(scope="package")
def experiment(tmp_path_factory):
    out = tmp_path_factory.mktemp("experiment")
    config = {
        "title": NASTY[0],
        "data": ["sklearn:iris", "sklearn:wine"],
        "methods": [
            {"use": "full", "name": NASTY[1]},
            {"use": "random", "name": NASTY[0], "sweep": {"size": [6, 24]}},
            {"name": "ours", "max_rows": 6, "sweep": {"pick": ["random", "best"]}},
        ],
        "folds": 2,
        "effort": "fast",
        "workers": 1,
    }
    ateam.run_experiment(config, out)
    return out
