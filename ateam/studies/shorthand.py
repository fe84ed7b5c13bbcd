"""The short ways to write a method or a data set, spelt out."""

from collections.abc import Collection, Mapping
from typing import Any

from ateam.baselines import COLUMN_METHODS, ROW_METHODS
from ateam.errors import InputError, suggestion
from ateam.plugins import Plugin, import_object, is_import_path, split_spec

OWN_METHODS = {"ateam": {}, "full": {"search": "none"}}
BESIDE_A_RIVAL = ("name", "sweep", "classifier", "scaling", "sites")
"""In `{use: rival, ...}` these are the method's settings, and all others the rival's."""


def spelt_out_method(given: Any, settings: Collection[str]) -> Any:
    """`cnn` or `{use: cnn, ...}` as `{name: cnn, rows: ...}`. `settings` are a method's."""
    if isinstance(given, Mapping) and "use" not in given:
        return given
    part, fields = split_spec(given)
    if isinstance(part, str) and part in OWN_METHODS:
        return {"name": part} | OWN_METHODS[part] | fields
    kind = _kind_of(part)
    own = {key: fields.pop(key) for key in BESIDE_A_RIVAL if key in fields}
    if isinstance(sweep := own.get("sweep"), Mapping):
        own["sweep"] = {
            key if str(key).partition(".")[0] in settings else f"{kind}.{key}": values
            for key, values in sweep.items()
        }
    return own | {kind: {"use": part, **fields} if fields else part}


def spelt_out_data(given: Any) -> Any:
    """`wine.csv` as `{source: wine.csv}`. That is also the place for a bare name."""
    if isinstance(given, Mapping) and "use" not in given:
        return given
    source, fields = split_spec(given)
    return {"source": str(source), **fields}


def label_of(value: Any) -> str:
    """A part or a value in a few words, for a table."""
    if isinstance(value, Mapping):
        shown = [f"{key}={label_of(item)}" for key, item in value.items() if key != "use"]
        name = label_of(value["use"]) if "use" in value else ""
        return f"{name}({', '.join(shown)})" if shown else name
    if isinstance(value, list | tuple):
        return "+".join(map(label_of, value))
    if isinstance(value, str):
        return value.rpartition(":")[2].rpartition(".")[2]
    if value is None or isinstance(value, int | float):
        return str(value)
    if isinstance(value, Plugin):
        return label_of({"use": value.name} | value.model_dump(exclude_unset=True))
    if hasattr(value, "get_params") and not isinstance(value, type):
        return " ".join(repr(value).split()).removesuffix("()")  # shows what is not the default
    return str(getattr(value, "name", getattr(value, "__name__", type(value).__name__)))


def _kind_of(part: Any) -> str:
    if isinstance(part, str):
        if not is_import_path(part) and part not in ROW_METHODS | COLUMN_METHODS:
            known = [*OWN_METHODS, *ROW_METHODS, *COLUMN_METHODS]
            raise InputError(f"There is no method {part!r}. {suggestion(part, known)}")
        part = ROW_METHODS.get(part) or COLUMN_METHODS.get(part) or import_object(part)
    return "columns" if hasattr(part, "select_columns") or hasattr(part, "get_support") else "rows"
