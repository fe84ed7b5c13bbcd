"""Settings from a YAML file. Files of code that it names are found from its own folder."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ateam.config.complaints import complaints
from ateam.config.keys import KeyPath, overridden, spelt_alike, with_field_names
from ateam.decoding import decode
from ateam.errors import InputError
from ateam.plugins import with_files_replaced

__all__ = ["overridden", "read_config"]

Validated = TypeVar("Validated", bound=BaseModel)


def read_config(
    path: str | PathLike[str] | None,
    model: type[Validated],
    overrides: Mapping[str, Any] | None = None,
) -> Validated:
    """The settings in a file, if one is given. `overrides`, whose keys may be dotted, win."""
    values: dict[str, Any] = {}
    lines: dict[KeyPath, int] = {}
    if path is not None:
        path = Path(path).expanduser()
        values, lines = _read(path)
        home = path.resolve().parent
        values = with_files_replaced(values, lambda file: home / Path(file).expanduser())
        values = with_field_names(values, model)
    for key, value in (overrides or {}).items():
        place = tuple(key.split("."))
        values = overridden(values, place, value)
        lines = {other: line for other, line in lines.items() if other[: len(place)] != place}
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InputError(complaints(error, model, values, lines, path)) from None


def _read(path: Path) -> tuple[dict[str, Any], dict[KeyPath, int]]:
    from ateam.config.loader import MOST_BYTES, load_yaml

    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise InputError(f"it is larger than the limit of {MOST_BYTES // 2**10} KiB.")
        values, lines = load_yaml(decode(data)[0])
    except FileNotFoundError:
        raise InputError(f"There is no file {path}.") from None
    except (OSError, InputError) as error:
        raise InputError(f"Cannot read {path.name}: {error}") from None
    if values is not None and not isinstance(values, dict):
        raise InputError(f"{path.name} must hold settings, as lines of `key: value`.")
    return values or {}, {spelt_alike(place): line for place, line in lines.items()}
