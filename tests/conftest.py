import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.clusters import cluster, two_nodes  # noqa: F401 - fixtures

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of real data sets. Tests that ask for it skip where there is none."""
    folder = Path(os.environ.get("ATEAM_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs the real data sets: set ATEAM_DATA to their folder")
    return folder
