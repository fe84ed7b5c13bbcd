"""Which nodes there are, and what actors and tasks ask of them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from ateam.errors import InputError, suggestion

PLACING_SECONDS = 45.0
"""Ray lets what does not fit wait for ever, and says nothing."""
STARTING_SECONDS = 300.0
"""Where there is room, an agent that has not appeared is only slow to start."""
AGENT_CORES = 0.001
"""So little that an agent whose node has died fits on any other, and tasks fit beside it."""
TASK_CORES = 0.99
_BUILT_IN = ("CPU", "GPU", "memory", "object_store_memory", "node:", "accelerator_type:")


def cores_by_node() -> dict[str, float]:
    """The live nodes that offer cores."""
    nodes = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    if not nodes:
        raise InputError("No node of the Ray cluster offers a CPU, so no worker can be placed.")
    return {node["NodeID"]: node["Resources"]["CPU"] for node in nodes}


def emptiest(cores: dict[str, float], taken: Iterable[str]) -> str:
    """The node on which one more agent gets the largest share of a core."""
    agents = Counter(taken)
    return min(cores, key=lambda node: (agents[node] + 1) / cores[node])


def near(node: str) -> Any:
    """On this node, unless it is dead or full."""
    return NodeAffinitySchedulingStrategy(node, soft=True, _spill_on_unavailable=True)


def pinned(resource: str | None) -> dict[str, Any]:
    """Ray's options for running where a custom resource is, or anywhere."""
    if resource is None:
        return {"scheduling_strategy": "SPREAD"}
    offered = ray.cluster_resources()
    if resource not in offered:
        custom = sorted(name for name in offered if not name.startswith(_BUILT_IN))
        hint = suggestion(resource, custom) if custom else "It has no custom resources."
        raise InputError(f"No node of the Ray cluster has the resource {resource!r}. {hint}")
    # A site's node may offer no cores at all, to keep other work off it.
    return {"resources": {resource: 0.001}, "num_cpus": 0}


def check_wait_for_agent(seconds: float) -> None:
    """Raise if that is too long to have been without any agent."""
    if seconds > PLACING_SECONDS and ray.available_resources().get("CPU", 0) < AGENT_CORES:
        raise no_room("an agent")
    if seconds > STARTING_SECONDS:
        raise cannot_start(f"nothing, for {STARTING_SECONDS:.0f} s.")


def no_room(what: str) -> InputError:
    return InputError(
        f"The Ray cluster could not place {what} within {PLACING_SECONDS:.0f} s. "
        "Other work may hold all its CPUs: see `ray status`."
    )


def cannot_start(error: Exception | str) -> InputError:
    return InputError(
        "A worker could not start on the Ray cluster. Every node needs the same versions of "
        f"Python, ateam and its libraries. Ray says: {error}"
    )


def cores_at(resource: str | None) -> int:
    """The cores of the live nodes that have a custom resource, or of all; one at least."""
    offers = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    cores = sum(offer.get("CPU", 0) for offer in offers if resource is None or resource in offer)
    return max(1, int(cores))
