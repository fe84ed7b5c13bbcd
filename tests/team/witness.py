"""A user's agent that says where it runs, and can be held in the middle of a search."""

import os
import sys
import time
from pathlib import Path

from ateam import Agent, Walk


def node():
    ray = sys.modules.get("ray")
    return ray.get_runtime_context().get_node_id() if ray and ray.is_initialized() else "none"


def is_held(folder, n_rows):
    try:  # one look only, since the test may release the hold at any moment
        most_rows = (folder / "hold").stat().st_size
    except FileNotFoundError:
        return False
    return most_rows == 0 or n_rows <= most_rows


class Witness(Agent):
    """Its results do not depend on `folder`, where it leaves notes called `WHAT PID NODE`."""

    folder: str

    def improve(self, walk: Walk) -> None:
        folder, who = Path(self.folder), f"{os.getpid()} {node()}"
        (folder / f"ran {who}").touch()
        while walk.stage > 0.4 and is_held(folder, len(walk.objective.table)):
            (folder / f"held {who}").touch()
            time.sleep(0.05)
        while walk.work < 300_000:
            walk.sweep(walk.propose("rows"))
