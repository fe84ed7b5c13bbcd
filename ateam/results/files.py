"""Reading a result folder of any kind: its format, and which files are its own."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ateam.errors import InputError

FORMAT = 1
RECORD = "result.json"
REPORT = "report.html"
WORK_FOLDER = ".ateam"
"""Holds the lock, the checkpoint and files being written. A finished folder has none."""
READY = Path(WORK_FOLDER, "ready")
"""A complete result whose files are being moved into place."""


def located(folder: Path, name: str) -> Path:
    """Where a result's file is, even if a crash left it one move short of its place."""
    return folder / READY / name if (folder / READY / name).exists() else folder / name


def read_json(folder: Path) -> dict[str, Any]:
    """A folder's result.json, if it is of a format that this version reads."""
    if not located(folder, RECORD).is_file():
        why = f"it has no {RECORD}" if folder.is_dir() else "there is no such folder"
        why = "it is a file, and a result is a folder" if folder.is_file() else why
        raise InputError(f"{folder} holds no result: {why}.")
    with reading(folder, RECORD) as path:
        record: dict[str, Any] = json.loads(path.read_bytes())
        if record["format"] > FORMAT:
            raise InputError(
                f"{folder} has format {record['format']}, from a newer ateam; this one reads "
                f"format {FORMAT}. Upgrade ateam to open it."
            )
    return record


def write_json(folder: Path, record: dict[str, Any]) -> None:
    text = json.dumps(record, indent=2, allow_nan=False)
    (folder / RECORD).write_text(text + "\n", encoding="ascii")


@contextmanager
def reading(folder: Path, name: str, checksums: dict[str, str] | None = None) -> Iterator[Path]:
    """Gives a file's path. Whatever is wrong with its contents becomes an InputError."""
    path = located(folder, name)
    try:
        if checksums and checksum(path) != checksums[name]:
            raise ValueError("it has changed since it was written")
        yield path
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"The result in {folder} is damaged: {name}: {_cause(error)}.") from None


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}".lstrip(": ")
    if isinstance(error, KeyError):
        return f"{error} is missing"
    return str(getattr(error, "strerror", None) or error)
