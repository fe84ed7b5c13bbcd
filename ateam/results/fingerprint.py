"""What a run's answer depends on, so that only the same run is resumed."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from ateam.plugins import with_files_replaced
from ateam.results.files import checksum
from ateam.settings import Settings
from ateam.tables.table import Table

WHERE_IT_RUNS = ("workers", "ray", "resources", "sites")


def fingerprint_of(table: Table, settings: Settings) -> dict[str, Any]:
    return {"data": hash_of(table)} | deciding(settings)


def deciding(settings: Settings) -> dict[str, Any]:
    """The settings that bear on the answer, with hashes of users' files of code."""
    written = settings_as_json(settings).items()
    return {name: with_code(value) for name, value in written if name not in WHERE_IT_RUNS}


def hash_of(table: Table) -> str:
    digest = hashlib.sha256(ascii((table.columns, table.classes.tolist())).encode())
    groups = () if table.groups is None else (table.groups,)
    for array in (*table.values.T, table.labels, table.positions, *groups):
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def settings_as_json(settings: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """The settings as a YAML file would give them, as far as objects allow."""
    return {name: _as_json(value) for name, value in settings}


def _as_json(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, float) and not np.isfinite(value):
        return str(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if hasattr(value, "__qualname__"):
        return _path_of(value)
    if isinstance(value, BaseModel):
        return {"use": _path_of(type(value)), **settings_as_json(value)}
    if hasattr(value, "get_params"):
        return {"use": _path_of(type(value)), **_as_json(value.get_params(deep=False))}
    return re.sub(r" at 0x\w+", "", repr(value))


def _path_of(named: Any) -> str:
    return f"{named.__module__}:{named.__qualname__}"


def with_code(value: Any) -> Any:
    """A `file.py:Name` stands for the file's contents, wherever the file lies."""
    return with_files_replaced(
        value, lambda file: checksum(Path(file)) if Path(file).is_file() else file
    )
