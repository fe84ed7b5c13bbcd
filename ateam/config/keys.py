"""The keys of nested settings: their spellings, and setting a value under one."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, get_args, get_origin

from ateam.errors import InputError, suggestion

KeyPath = tuple[str | int, ...]
"""The keys and list indices that lead to a value."""


def types_in(annotation: Any) -> Iterator[Any]:
    """An annotation, and all that it is made of."""
    yield annotation
    for argument in get_args(annotation):
        yield from types_in(argument)


def fields_of(annotation: Any) -> dict[str, Any]:
    """The annotation of each key that the models within an annotation take."""
    return {
        field.alias or name: field.annotation
        for each in types_in(annotation)
        for name, field in getattr(each, "model_fields", {}).items()
    }


def with_field_names(value: Any, annotation: Any) -> Any:
    """Spell keys as their fields are spelt: `max-rows` is `max_rows`. Users' own keys stay."""
    if isinstance(value, list):
        return [with_field_names(item, annotation) for item in value]
    if not isinstance(value, dict):
        return value
    mappings = (each for each in types_in(annotation) if get_origin(each) in (dict, Mapping))
    inner = next((get_args(mapping)[-1] for mapping in mappings), None)
    fields = {} if fields_of(inner) else fields_of(annotation)
    renamed = {}
    for key, item in value.items():
        usual = _as_field(str(key))
        is_field = key not in fields and (usual in fields or ("use" in value and "-" in str(key)))
        name = usual if is_field else key
        if name in renamed:
            raise InputError(f"The setting {name!r} is given twice, in two spellings.")
        renamed[name] = with_field_names(item, fields.get(name) if fields else inner)
    return renamed


def overridden(values: Any, place: KeyPath, value: Any) -> Any:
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


def spelt_alike(place: KeyPath) -> KeyPath:
    return tuple(_as_field(step) if isinstance(step, str) else step for step in place)


def _as_field(key: str) -> str:
    return re.sub(r"[- ]", "_", key.lower())
