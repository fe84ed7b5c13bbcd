import pytest

import ateam
from tests.studies.parts import Spy


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a small experiment into one folder, without the report."""
    monkeypatch.setattr("ateam.studies.running.add_report", lambda folder: None)
    Spy.seen.clear()

    def run(methods, out="out", overwrite=False, **settings):
        config = {"data": ["sklearn:iris"], "folds": 3, "workers": 1, "effort": "fast"}
        config |= {"methods": methods} | settings
        return ateam.run_experiment(config, tmp_path / out, overwrite=overwrite)

    return run
