"""Stopping a run at a known point, so that no test has to guess when to strike."""

import shutil
import time
from pathlib import Path

import psutil

PATIENCE = 300
"""Seconds after which a wait counts as a hang, even on a busy machine."""


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Stage:
    """A folder outside the working one, with the file of the Witness agent and its notes."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(exist_ok=True)
        self.file = Path(shutil.copy(Path(__file__).with_name("witness.py"), folder))
        self.agent = {"use": f"{self.file}:Witness", "folder": str(folder)}

    def hold(self, most_rows=0):
        """Stop the later jobs of a search; if given, only of one over at most so many rows."""
        for note in (*self.folder.glob("ran *"), *self.folder.glob("held *")):
            note.unlink()
        (self.folder / "hold").write_bytes(bytes(most_rows))

    def release(self):
        (self.folder / "hold").unlink(missing_ok=True)

    def seen(self, what):
        """The node of each process in which a job `ran`, or was `held`."""
        notes = (note.name.split() for note in self.folder.glob(f"{what} *"))
        return {int(pid): node for _, pid, node in notes}

    def held(self, count=1):
        eventually(lambda: len(self.seen("held")) >= count)
        return self.seen("held")
