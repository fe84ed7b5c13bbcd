"""Flags that several commands share, and flags made from pydantic settings."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from ateam.config import read_config
from ateam.config.keys import types_in
from ateam.errors import InputError
from ateam.settings import Reading

Validated = TypeVar("Validated", bound=BaseModel)

SOURCE_HELP = "a file, sklearn:NAME (a set bundled with scikit-learn) or openml:NAME_OR_ID"
_PREFIX = "setting:"
_METAVARS = {"time": "SECONDS", "ray": "local|auto|ADDRESS", "sheet": "NAME", "encoding": "NAME"}


def add_folder(parser: ArgumentParser) -> None:
    """`--out`, `--overwrite` and `--resume`, which are what a ResultFolder asks for."""
    parser.add_argument(
        "--out", "-o", type=Path, required=True, metavar="DIR", help="The folder to write to."
    )
    parser.add_argument("--overwrite", action="store_true", help="Replace an earlier result.")
    parser.add_argument("--resume", action="store_true", help="Go on with an unfinished run.")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--json", action="store_true", help="Print the result as JSON, alone on standard output."
    )


def add_verbosity(parser: ArgumentParser) -> None:
    """`--quiet` and `--verbose`, which are what `progress.showing_progress` asks for."""
    parser.add_argument("--quiet", "-q", action="store_true", help="Show no progress.")
    parser.add_argument("--verbose", "-v", action="store_true", help="Log each step of the work.")


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE.yaml", help="Settings from a file. Flags win over it."
    )


def add_settings(
    parser: ArgumentParser,
    model: type[BaseModel],
    names: Collection[str] | None = None,
    title: str = "settings",
) -> None:
    """A flag for each of the model's fields, or for the named ones."""
    group = parser.add_argument_group(title)
    for name in model.model_fields if names is None else names:
        field, flag = model.model_fields[name], name.replace("_", "-")
        shared: dict[str, Any] = {"dest": _PREFIX + name, "default": SUPPRESS}
        described = _help(field).replace("%", "%%")
        if field.annotation is bool:
            # The flag that restates the default is there to win over a file.
            negated = f"Turn this off: {described[:1].lower()}{described[1:]}"
            helps = (SUPPRESS, negated) if field.default else (described, SUPPRESS)
            group.add_argument(f"--{flag}", action="store_true", help=helps[0], **shared)
            group.add_argument(f"--no-{flag}", action="store_false", help=helps[1], **shared)
        else:
            action = "append" if _is_list(field) else "store"
            metavar = _metavar(name, field)
            group.add_argument(
                f"--{flag}", action=action, metavar=metavar, help=described, **shared
            )


def given_settings(options: Namespace, model: type[BaseModel]) -> dict[str, Any]:
    """The settings that flags gave, ready for the model to validate."""
    given = {}
    for key, value in vars(options).items():
        name = key.removeprefix(_PREFIX)
        if name == key or name not in model.model_fields:
            continue
        if isinstance(value, list):
            given[name] = [item for text in value for item in _items(name, text)]
        else:
            is_part = model.model_fields[name].annotation is Any
            given[name] = part_from(name, value) if is_part else value
    return given


def settings_from(options: Namespace, model: type[Validated]) -> Validated:
    """The settings in `--config`, if there is one, with the flags winning over them."""
    return read_config(getattr(options, "config", None), model, given_settings(options, model))


def _items(name: str, text: str) -> list[Any]:
    """Items parted by commas. One that holds a comma stands in double quotes."""
    import csv

    if name not in Reading.model_fields and text.lstrip().startswith("{"):
        return [part_from(name, text)]
    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True), []) if item]


def part_from(name: str, text: str) -> Any:
    """A name, or `{use: name, field: value}` as in a YAML file."""
    is_mapping = text.lstrip().startswith("{")
    return yaml_value(f"--{name.replace('_', '-')}", text) if is_mapping else text


def yaml_value(flag: str, text: str) -> Any:
    from ateam.config.loader import load_yaml

    try:
        return load_yaml(text)[0]
    except InputError as error:
        raise InputError(f"Cannot read {flag}: {error}") from None


def _is_list(field: FieldInfo) -> bool:
    return any(get_origin(each) in (tuple, list) for each in types_in(field.annotation))


def _metavar(name: str, field: FieldInfo) -> str:
    types = list(types_in(field.annotation))
    for each in types:
        if get_origin(each) is Literal:
            return "|".join(map(str, get_args(each)))
    word = "COLUMN" if name in Reading.model_fields else "N" if {int, float} & {*types} else "NAME"
    return _METAVARS.get(name, f"{word},..." if _is_list(field) else word)


def _help(field: FieldInfo) -> str:
    shown = isinstance(field.default, str | int | float) and field.annotation is not bool
    return (field.description or "") + (f" Default: {field.default}." if shown else "")
