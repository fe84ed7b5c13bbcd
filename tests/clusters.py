"""A real two-node Ray cluster on loopback, for the tests of any folder."""

import os
from contextlib import contextmanager

import pytest

from ateam.team.cluster.connection import connect
from ateam.team.cluster.local import LocalCluster, Node

# Without this, a stray call to Ray would start one of its own, and not on loopback alone.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"

QUICK_HEALTH_CHECKS = {
    "health_check_initial_delay_ms": 0,
    "health_check_period_ms": 200,
    "health_check_timeout_ms": 10_000,  # a dead node refuses at once; a busy one gets time
    "health_check_failure_threshold": 3,
}


@pytest.fixture(scope="session")
def cluster():
    """A core each for the head, with the resource `site_a`, and a node with `site_b`."""
    with LocalCluster([Node(1, ["site_a"]), Node(1, ["site_b"])], QUICK_HEALTH_CHECKS) as started:
        yield started


@contextmanager
def credentials(cluster):
    """Lets this process and its children join the cluster."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in cluster.credentials.items():
            patch.setenv(name, value)
        yield


@pytest.fixture(scope="module")
def two_nodes(cluster):
    """The cluster's address, for `ray=` or `--ray`.

    This process stays connected until the test file ends, so `ray="local"` uses the cluster too.
    """
    with credentials(cluster), connect(cluster.address, 1), pytest.MonkeyPatch.context() as patch:
        patch.setattr("ateam.team.cluster.placement.PLACING_SECONDS", 300)  # for a busy machine
        yield cluster.address
