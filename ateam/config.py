"""Settings from a YAML file."""

import re
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError

from ateam.decoding import decode
from ateam.errors import InputError, suggestion

Model = TypeVar("Model", bound=BaseModel)
Place = tuple[str | int, ...]
"""The keys and list indices that lead to a value."""


def read_config(
    path: str | PathLike[str] | None,
    model: type[Model],
    overrides: Mapping[str, Any] | None = None,
) -> Model:
    """The settings in a file, if one is given. `overrides`, whose keys may be dotted, win."""
    values: dict[str, Any] = {}
    lines: dict[Place, int] = {}
    if path is not None:
        path = Path(path).expanduser()
        values, lines = _read(path)
        values = _with_field_names(_with_absolute_files(values, path.resolve().parent), model)
    for key, value in (overrides or {}).items():
        place = tuple(key.split("."))
        values = overridden(values, place, value)
        lines = {other: line for other, line in lines.items() if other[: len(place)] != place}
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise InputError(_explain(error, model, values, lines, path)) from None


def _read(path: Path) -> tuple[dict[str, Any], dict[Place, int]]:
    from ateam.config_yaml import MOST_BYTES, load_yaml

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
    return values or {}, {_spelt_alike(place): line for place, line in lines.items()}


def _with_absolute_files(value: Any, folder: Path) -> Any:
    """Make each `file.py:Name` independent of the working folder."""
    if isinstance(value, dict):
        return {key: _with_absolute_files(item, folder) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_absolute_files(item, folder) for item in value]
    if isinstance(value, str) and (match := re.fullmatch(r"(.+\.py):(\w+)", value)):
        return f"{folder / Path(match[1]).expanduser()}:{match[2]}"
    return value


def types_in(annotation: Any) -> Iterator[Any]:
    """An annotation, and all that it is made of."""
    yield annotation
    for argument in get_args(annotation):
        yield from types_in(argument)


def _fields_of(annotation: Any) -> dict[str, Any]:
    """The annotation of each key that the models within an annotation take."""
    return {
        field.alias or name: field.annotation
        for each in types_in(annotation)
        for name, field in getattr(each, "model_fields", {}).items()
    }


def _with_field_names(value: Any, annotation: Any) -> Any:
    """Spell keys as their fields are spelt: `max-rows` is `max_rows`. Users' own keys stay."""
    if isinstance(value, list):
        return [_with_field_names(item, annotation) for item in value]
    if not isinstance(value, dict):
        return value
    mappings = (each for each in types_in(annotation) if get_origin(each) in (dict, Mapping))
    inner = next((get_args(mapping)[-1] for mapping in mappings), None)
    fields = {} if _fields_of(inner) else _fields_of(annotation)
    renamed = {}
    for key, item in value.items():
        usual = _as_field(str(key))
        is_field = key not in fields and (usual in fields or ("use" in value and "-" in str(key)))
        name = usual if is_field else key
        if name in renamed:
            raise InputError(f"The setting {name!r} is given twice, in two spellings.")
        renamed[name] = _with_field_names(item, fields.get(name) if fields else inner)
    return renamed


def overridden(values: Any, place: Place, value: Any) -> Any:
    """A copy with `value` at `place`. An item of a list goes by its name or its 0-based index."""
    if not place:
        return value
    step, rest = place[0], place[1:]
    if isinstance(values, list | tuple):
        names = [
            str(item.get("name", item.get("use")) if isinstance(item, dict) else item)
            for item in values
        ]
        places = {str(at): at for at in range(len(values))} | {n: at for at, n in enumerate(names)}
        if (at := places.get(str(step))) is None:
            raise InputError(f"The list has no item {step!r}. {suggestion(str(step), places)}")
        return [*values[:at], overridden(values[at], rest, value), *values[at + 1 :]]
    inner = values if isinstance(values, dict) else {} if values is None else {"use": values}
    return inner | {step: overridden(inner.get(step), rest, value)}


def _explain(
    error: ValidationError,
    model: type[BaseModel],
    values: dict[str, Any],
    lines: dict[Place, int],
    path: Path | None,
) -> str:
    """A line for each setting that is wrong."""
    # Where a share would do as well, to ask for an integer would mislead.
    problems = sorted(error.errors(), key=lambda problem: problem["type"] == "int_parsing")
    # A misspelt key also makes the right one missing, and its list too short.
    unknown = [problem for problem in problems if problem["type"] == "extra_forbidden"]
    sentences: dict[Place, str] = {}
    for problem in unknown or problems:
        place, siblings = _follow(problem["loc"], values, model)
        key = ".".join(str(step) for step in place if isinstance(step, str))
        if problem["type"] == "extra_forbidden":
            sentence = f"there is no setting {key!r}. {suggestion(str(place[-1]), siblings)}"
        elif problem["type"] == "missing":
            key = f"{key}.{problem['loc'][-1]}".lstrip(".")
            sentence = f"the setting {key!r} is missing."
        else:
            message = problem["msg"].removeprefix("Value error, ").rstrip(".")
            sentence = f"{key}: {message}." if key else f"{message}."
        line = lines.get(_spelt_alike(place))
        where = f"{path.name}, line {line}" if path and line else "Bad settings"
        sentences.setdefault(place, f"{where}: {sentence}")
    return "\n".join(list(sentences.values())[:10])


def _follow(location: Place, value: Any, annotation: Any) -> tuple[Place, list[str]]:
    """A pydantic location without its names of types, and the keys allowed at its last step."""
    place: list[str | int] = []
    fields: dict[str, Any] = {}
    for step in location:
        if isinstance(value, dict) and step in value:
            fields = _fields_of(annotation)
            annotation = fields.get(str(step), annotation)
        elif not (isinstance(value, list) and isinstance(step, int) and step < len(value)):
            continue
        place.append(step)
        value = value[step]
    return tuple(place), list(fields)


def _spelt_alike(place: Place) -> Place:
    return tuple(_as_field(step) if isinstance(step, str) else step for step in place)


def _as_field(key: str) -> str:
    return re.sub(r"[- ]", "_", key.lower())
