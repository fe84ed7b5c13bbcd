"""Parts that users name in settings: agents, evaluators, policies, stop rules, baselines."""

import hashlib
import importlib
import importlib.util
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from traceback import extract_tb
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from ateam.errors import InputError, suggestion


class Plugin(BaseModel):
    """A part whose fields are its validated settings. It keeps no state between calls."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    name: ClassVar[str]
    """What settings and results call it: the class's name unless the class gives another."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" not in vars(cls):
            cls.name = cls.__name__


Part = TypeVar("Part", bound=Plugin)


def by_name(*plugins: type[Part]) -> dict[str, type[Part]]:
    """A catalogue of built-in parts."""
    return {plugin.name: plugin for plugin in plugins}


def split_spec(spec: Any) -> tuple[Any, dict[str, Any]]:
    """What a setting names, and its fields: from `name`, or `{use: name, field: value}`."""
    if not isinstance(spec, Mapping):
        return spec, {}
    if "use" not in spec:
        raise InputError(f"{dict(spec)} needs a `use` key that names the part to use.")
    return spec["use"], {key: value for key, value in spec.items() if key != "use"}


def resolve(spec: Any, catalogue: Mapping[str, Any], method: str, what: str) -> Any:
    """Build the part that `spec` names, which must descend from the base class with `method`.

    A part is given as an instance, a class, a name in the catalogue, `module:Class` or
    `file.py:Class`; any but the first may stand in `{use: ..., field: value}`.
    """
    part, fields = split_spec(spec)
    if isinstance(part, str):
        if part in catalogue:
            part = catalogue[part]
        elif is_import_path(part):
            part = import_object(part)
        else:
            own = " Name a class as module:Class or file.py:Class." if part[:1].isupper() else ""
            raise InputError(f"There is no {what} {part!r}. {suggestion(part, catalogue)}{own}")
    built_in = next(iter(catalogue.values()))
    base = next(each for each in reversed(built_in.__mro__) if hasattr(each, method))
    kind = part if isinstance(part, type) else type(part)
    if not issubclass(kind, base):
        shown = kind.__name__ if kind is part else repr(part)
        raise InputError(f"{shown} is no {what}: it has to subclass {base.__name__}.")
    if not isinstance(part, type):
        return part
    plugin: type[Plugin] = part
    try:
        return plugin(**fields)
    except ValidationError as error:
        raise InputError(
            f"The {what} {plugin.name}: {explain(error, plugin.model_fields)}"
        ) from None
    except TypeError as error:
        raise InputError(f"The {what} {plugin.name}: {error}") from None


def explain(error: ValidationError, known: Mapping[str, Any]) -> str:
    """Pydantic's complaints as short sentences."""
    sentences = {}
    for problem in reversed(error.errors()):
        key = str(problem["loc"][0]) if problem["loc"] else ""
        if problem["type"] == "extra_forbidden":
            hint = suggestion(key, known) if known else "It has none."
            sentences[key] = f"there is no setting {key!r}. {hint}"
        else:
            message = problem["msg"].removeprefix("Value error, ").rstrip(".")
            sentences[key] = f"{key}: {message}." if key else f"{message}."
    return " ".join(reversed(sentences.values()))


def is_import_path(part: Any) -> bool:
    return isinstance(part, str) and (":" in part or "." in part)


def with_files_replaced(settings: Any, replace: Callable[[str], object]) -> Any:
    """A copy in which each `file.py:Name` has `replace(file)` in its file's place."""
    if isinstance(settings, dict):
        return {key: with_files_replaced(item, replace) for key, item in settings.items()}
    if isinstance(settings, list):
        return [with_files_replaced(item, replace) for item in settings]
    if isinstance(settings, str) and (match := re.fullmatch(r"(.+\.py):(\w+)", settings)):
        return f"{replace(match[1])}:{match[2]}"
    return settings


def import_object(path: str) -> Any:
    """The object at `module:Name`, `module.Name` or `file.py:Name`."""
    if path.endswith(".py"):
        raise InputError(f"Cannot load {path}: name a class in it, as {path}:Class.")
    place, _, name = path.rpartition(":" if ":" in path else ".")
    try:
        module = _import_file(place) if place.endswith(".py") else importlib.import_module(place)
        if hasattr(module, name):
            return getattr(module, name)
    except Exception as error:  # importing runs the user's code, which may raise anything
        raise InputError(f"Cannot load {path}: {_why_not_loaded(error, place, name)}") from error
    classes = [key for key, value in vars(module).items() if isinstance(value, type)]
    hint = f" {suggestion(name, classes)}" if classes else ""
    raise InputError(f"Cannot load {path}: there is no {name!r} in it.{hint}")


def _why_not_loaded(error: Exception, place: str, name: str) -> str:
    file = Path(place if place.endswith(".py") else f"{place.replace('.', '/')}.py")
    why = str(error).partition("\n")[0]
    frames = extract_tb(error.__traceback__)
    if lines := [frame.lineno for frame in frames if Path(frame.filename) == file.resolve()]:
        return f"line {lines[-1]}: {type(error).__name__}: {why}"
    if isinstance(error, ModuleNotFoundError) and file.is_file():
        return f"{why}. For the file here, write {file}:{name}."
    return why


USER_MODULE_PREFIX = "ateam_user_"
USER_FILES: dict[str, str] = {}
"""The module that each file became, by the path that it was asked for under."""
SENT_FILES: dict[str, str] = {}
"""In a worker, the USER_FILES of the process that it works for, whose disk it may not see."""


def _import_file(place: str) -> Any:
    """Import a user's file under a name of its own, with its folder open to its imports."""
    if place in SENT_FILES:
        return importlib.import_module(SENT_FILES[place])
    file = Path(place).resolve()
    name = USER_MODULE_PREFIX + hashlib.sha256(bytes(file) + file.read_bytes()).hexdigest()[:12]
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, file)
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        sys.path.append(str(file.parent))
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
        finally:
            sys.path.remove(str(file.parent))
    USER_FILES[place] = name
    return sys.modules[name]
