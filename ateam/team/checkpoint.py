"""A journal of results, from which a run that was cut short goes on.

A job depends only on the results before it, so replaying them restores a search exactly, the
jobs that were out included. The file is a line for each result: a checksum, then JSON.
"""

import json
import os
import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, TypeVar
from zlib import crc32

import numpy as np

from ateam.errors import InputError
from ateam.memory.selection import Selection, Solution
from ateam.team.jobs import JobResult
from ateam.team.search import Search

FILE_NAME = "checkpoint.log"
FORMAT = 1

Entry = TypeVar("Entry")


class Journal(ABC, Generic[Entry]):
    """The journal in `folder`. Without `resume`, or if there is none yet, it starts empty.

    `fingerprint` is JSON that describes the data and every setting that the answer depends on.
    """

    def __init__(
        self, folder: str | os.PathLike[str], fingerprint: Mapping[str, Any], resume: bool = False
    ) -> None:
        self.path = Path(folder) / FILE_NAME
        # Another version's agents would go on differently from the same results.
        described = {**fingerprint, "the version of ateam": version("ateam")}
        self._fingerprint = json.loads(json.dumps(described, default=str))
        self._past: dict[str, list[Entry]] = defaultdict(list)
        self._lock = threading.Lock()
        with self._disk_errors():
            self._length = self._read() if resume and self.path.exists() else self._begin()
            os.truncate(self.path, self._length)

    @staticmethod
    def lies_in(folder: Path) -> bool:
        """Whether one was at least begun there."""
        return any(path.stem == Path(FILE_NAME).stem for path in folder.iterdir())

    def past(self, key: str) -> list[Entry]:
        """The results that earlier runs recorded under a key, in the order in which they came."""
        return self._past.pop(key, [])

    @abstractmethod
    def _entry(self, key: str, *values: Any) -> Entry:
        """The result that `_append` was given these values for."""

    def _append(self, key: str, *values: Any) -> None:
        """Once this returns, the line outlives the process."""
        line = _line([key, *values])
        with self._lock, self._disk_errors(), self.path.open("r+b") as file:
            file.seek(self._length)  # over whatever a failed write has left
            file.write(line)
            file.flush()
            self._length += len(line)

    def discard(self) -> None:
        """Remove the journal."""
        self.path.unlink(missing_ok=True)

    def _begin(self) -> int:
        """Put a journal of no results in place, in one step. Returns its length."""
        line = _line({"format": FORMAT, "fingerprint": self._fingerprint})
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(".new")
        try:
            with draft.open("wb") as file:
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)
        return len(line)

    def _read(self) -> int:
        """Load the results. Returns the length of the file without a torn last line."""
        with self.path.open("rb") as file:
            head = self._parse(file.readline(), 1)
            if head["format"] != FORMAT:
                raise InputError(f"{self.path} is from another version. Start again without it.")
            check_unchanged(head["fingerprint"], self._fingerprint)
            length = file.tell()
            for place, line in enumerate(file, 2):
                if line.endswith(b"\n"):
                    key, *values = self._parse(line, place)
                    self._past[key].append(self._entry(key, *values))
                    length += len(line)
        return length

    def _parse(self, line: bytes, place: int) -> Any:
        with suppress(ValueError):
            if line.endswith(b"\n") and line[:9] == b"%08x " % crc32(line[9:]):
                return json.loads(line[9:])
        raise InputError(
            f"The checkpoint {self.path} is damaged at line {place}. Start again with --overwrite."
        )

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OSError(f"Cannot keep the checkpoint {self.path}: {error.strerror}.") from error


class Checkpoint(Journal[JobResult]):
    """The results of searches' jobs."""

    @staticmethod
    def key(search: Search) -> str:
        """The search's name, and a checksum of what it was asked.

        Under a time limit a resumed run may ask for something else under an old name.
        """
        objective, table = search.objective, search.objective.table
        parts = [
            getattr(whole, each.name) for whole in (objective, table) for each in fields(whole)
        ]
        parts += [search.seed, search.job_work, *(each.key for each in search.inherited)]
        checksum = 0
        for part in parts:
            if isinstance(part, np.ndarray):
                checksum = crc32(np.ascontiguousarray(part).data, checksum)
            elif part is not table:
                checksum = crc32(repr(part).encode(), checksum)
        return f"{search.name} {checksum:08x}"

    def record(self, key: str, result: JobResult) -> None:
        selection, cost = result.solution
        rows, columns = selection.rows.tolist(), selection.columns.tolist()
        self._append(key, result.number, float(cost), int(result.work), rows, columns)

    def _entry(self, key: str, *values: Any) -> JobResult:
        number, cost, work, rows, columns = values
        return JobResult(key, number, Solution(Selection(rows, columns), cost), work)


def _line(value: Any) -> bytes:
    text = json.dumps(value, separators=(",", ":")).encode() + b"\n"
    return b"%08x %s" % (crc32(text), text)


def check_unchanged(before: Mapping[str, Any], now: Mapping[str, Any]) -> None:
    """Refuse to resume a run under another fingerprint."""
    if changed := list(_changes(before, now)):
        raise InputError(
            f"Cannot resume, because this has changed: {', '.join(changed)}. "
            "Change it back, or start again with --overwrite."
        )


def _changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    """The keys whose values differ, each with both values if they are short."""
    for key in sorted(old.keys() | new.keys()):
        was, now = (json.dumps(side.get(key), sort_keys=True) for side in (old, new))
        if was != now:
            yield f"{key} (was {was}, now {now})" if len(was + now) < 40 else key
