"""Finding a cluster, and being told clearly when there is none to use."""

import os
import socket

import pytest
import ray

from ateam import InputError
from ateam.team.cluster import placement, probe
from ateam.team.runtime import open_runtime
from tests.clusters import credentials
from tests.team.searches import search_of, solved


@pytest.fixture(autouse=True)
def no_other_cluster(tmp_path, monkeypatch):
    assert not ray.is_initialized()
    for name in ("RAY_ADDRESS", "RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH", "RAY_AUTH_MODE"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "RAY_TMPDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    yield
    assert not ray.is_initialized()


@pytest.fixture
def port():
    """Ours, and closed until a test listens on it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held


def test_the_waits_end_within_a_minute():
    assert max(probe.REACH_SECONDS, placement.PLACING_SECONDS) < 60


def test_a_closed_port_is_reported(port):
    address = f"127.0.0.1:{port.getsockname()[1]}"
    with pytest.raises(InputError, match=f"Cannot reach a Ray cluster at {address}"):
        open_runtime(1, address)


def test_a_server_that_never_answers_is_given_up(port, monkeypatch):
    monkeypatch.setattr(probe, "REACH_SECONDS", 1)
    monkeypatch.setenv("RAY_AUTH_TOKEN", "any")  # or its lack may be found first
    port.listen()
    with pytest.raises(InputError, match=r"Cannot reach .* no head answered within 1 s"):
        open_runtime(1, f"127.0.0.1:{port.getsockname()[1]}")


@pytest.mark.parametrize("address", ["lokal", "", "127.0.0.1:port", "ray://127.0.0.1:0"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(InputError, match="local, auto, or the HOST:PORT"):
        open_runtime(1, address)


def test_auto_takes_no_other_runs_private_cluster(cluster):
    assert cluster.address
    with pytest.raises(InputError, match="no Ray cluster on this machine"):
        open_runtime(1, "auto")


@pytest.mark.parametrize(
    "given", [{}, {"RAY_AUTH_TOKEN": "wrong"}, {"RAY_AUTH_TOKEN_PATH": "no such file"}], ids=str
)
def test_a_cluster_needs_its_token(cluster, monkeypatch, given):
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=r"needs its token.*RAY_AUTH_TOKEN"):
        open_runtime(1, cluster.address)


def test_auto_finds_the_cluster_and_a_token_in_a_file(cluster, tmp_path, monkeypatch):
    (file := tmp_path / "token").write_text(cluster.credentials["RAY_AUTH_TOKEN"])
    monkeypatch.setenv("RAY_AUTH_TOKEN_PATH", str(file))
    monkeypatch.setenv("RAY_TMPDIR", cluster.folder)
    before = dict(os.environ)
    with open_runtime(None, "auto") as runtime:
        assert runtime.workers == 2
    assert dict(os.environ) == before


def test_a_full_cluster_is_reported_for_agents_and_tasks(cluster, monkeypatch):
    with credentials(cluster), open_runtime(2, cluster.address) as runtime:
        ray.get(ray.util.placement_group([{"CPU": 1}] * 2).ready())  # goes with the connection
        monkeypatch.setattr(placement, "PLACING_SECONDS", 1)
        with pytest.raises(InputError, match="could not place an agent within 1 s"):
            solved([search_of()], 2, cluster.address)
        with pytest.raises(InputError, match="could not place a task"):
            list(runtime.tasks(abs, [1]))
