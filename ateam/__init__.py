"""Shrink a labelled table, rows and columns together, and say what that costs."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if not (Path(__file__).parent / "agents").is_dir():
    # A checkout without symbolic links: agents/ and memory/ lie beside this package.
    __path__.append(str(Path(__file__).parent.parent))

if TYPE_CHECKING:
    from ateam.agents.base import Agent
    from ateam.errors import InputError
    from ateam.estimators import ReducedClassifier
    from ateam.evaluators.walk import Walk

# Imported on first use, so that `ateam --help` loads no numerical library.
_HOMES = {
    "Agent": "agents.base",
    "InputError": "errors",
    "ReducedClassifier": "estimators",
    "Walk": "evaluators.walk",
}
__all__ = ["Agent", "InputError", "ReducedClassifier", "Walk"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ateam' has no attribute {name!r}")
    return getattr(import_module(f"ateam.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
