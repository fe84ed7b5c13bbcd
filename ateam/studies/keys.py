"""What a cell's result depends on, so that it is run again when any of that changes."""

import hashlib
import json
import platform
import re
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ateam.results.files import checksum
from ateam.results.fingerprint import with_code

LIBRARIES = ("ateam", "numpy", "scipy", "scikit-learn", "numba")
ONLY_SHOWS = ("cli", "report")
"""The parts of this package that no cell's result depends on."""


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES} | {"Python": platform.python_version()}


@cache
def own_code() -> str:
    """In a checkout, an agent can change while the version stays."""
    parts = {part.name: part for part in Path(__file__).parents[1].iterdir()}
    parts |= {name: Path(sys.modules[f"ateam.{name}"].__path__[0]) for name in ("agents", "memory")}
    files = [
        file
        for name, part in parts.items()
        if name not in ONLY_SHOWS
        for file in (part.rglob("*.py") if part.is_dir() else [part])
    ]
    return digest(sorted(checksum(file) for file in files if file.suffix == ".py"))


def with_named_code(settings: dict[str, Any]) -> list[Any]:
    """The settings, with the contents of each file and module that they name."""
    settings = with_code(settings)
    names = re.findall(r'"([\w.]+)[:.][\w.<>]+"', json.dumps(settings, ensure_ascii=False))
    files = [getattr(sys.modules.get(name), "__file__", None) for name in names]
    return [settings, [checksum(Path(file)) for file in files if file and Path(file).is_file()]]
