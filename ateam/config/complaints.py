"""What is wrong with a file of settings, and on which line."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ateam.config.keys import KeyPath, fields_of, spelt_alike
from ateam.errors import suggestion


def complaints(
    error: ValidationError,
    model: type[BaseModel],
    values: dict[str, Any],
    lines: dict[KeyPath, int],
    path: Path | None,
) -> str:
    """A line for each setting that is wrong."""
    problems = error.errors()
    # A misspelt key also makes the right one missing, and its list too short.
    unknown = [problem for problem in problems if problem["type"] == "extra_forbidden"]
    sentences: dict[KeyPath, str] = {}
    for problem in unknown or problems:
        place, siblings = _follow(problem["loc"], values, model)
        key = ".".join(str(step) for step in place if isinstance(step, str))
        if problem["type"] == "extra_forbidden":
            sentence = f"there is no setting {key!r}. {_hint(str(place[-1]), siblings)}"
        elif problem["type"] == "missing":
            key = f"{key}.{problem['loc'][-1]}".lstrip(".")
            sentence = f"the setting {key!r} is missing."
        else:
            message = problem["msg"].removeprefix("Value error, ").rstrip(".")
            sentence = (f"{key}: " if key else "") + message + ("" if message[-1:] == "?" else ".")
        line = lines.get(spelt_alike(place))
        where = f"{path.name}, line {line}" if path and line else "Bad settings"
        sentences.setdefault(place, f"{where}: {sentence}")
    return "\n".join(list(sentences.values())[:10])


def _hint(key: str, siblings: dict[str, Any]) -> str:
    homes = [name for name, annotation in siblings.items() if key in fields_of(annotation)]
    if homes and f"{key}s" not in siblings:
        return f"It belongs under {homes[0]!r}."
    return suggestion(key, siblings)


def _follow(location: KeyPath, value: Any, annotation: Any) -> tuple[KeyPath, dict[str, Any]]:
    """A pydantic location without its names of types, and the keys allowed at its last step."""
    place: list[str | int] = []
    fields: dict[str, Any] = {}
    for step in location:
        if isinstance(value, dict) and step in value:
            fields = fields_of(annotation)
            annotation = fields.get(str(step), annotation)
        elif not (isinstance(value, list) and isinstance(step, int) and step < len(value)):
            continue
        place.append(step)
        value = value[step]
    return tuple(place), fields
