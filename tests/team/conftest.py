import pytest

from tests.team.staging import Stage


@pytest.fixture
def stage(tmp_path):
    yield (stage := Stage(tmp_path / "stage"))
    stage.release()
