"""Estimators as JSON, by import path and parameters, and back."""

import sys
from collections.abc import Mapping
from math import isfinite
from typing import Any

import numpy as np

from ateam.errors import InputError
from ateam.plugins import USER_MODULE_PREFIX, import_object, split_spec


class Indescribable(Exception):
    """JSON cannot say how to build this value again."""


def describe(value: Any) -> Any:
    """JSON that `rebuild` turns into an equal value. What JSON lacks goes under a `$` tag."""
    if isinstance(value, np.generic):
        value = value.item()
    if type(value) is float and not isfinite(value):
        return {"$float": str(value)}
    if value is None or type(value) in (bool, int, float, str):
        return value
    if type(value) is list:
        return [describe(item) for item in value]
    if type(value) is tuple:
        return {"$tuple": describe(list(value))}
    if type(value) is dict:
        return {"$dict": describe([list(pair) for pair in value.items()])}
    if type(value) is np.ndarray and value.dtype.kind in "biuf":
        return {"$array": describe([value.tolist(), value.dtype.name])}
    if hasattr(value, "__qualname__"):
        return {"$import": _path_of(value)}
    if hasattr(value, "get_params") and _is_its_parameters(value):
        parameters = value.get_params(deep=False)
        return {"use": _path_of(type(value))} | {k: describe(v) for k, v in parameters.items()}
    raise Indescribable


def rebuild(described: Any) -> Any:
    """The value that `describe`, or a user's YAML, stands for. Imports whatever it names."""
    match described:
        case list():
            return [rebuild(item) for item in described]
        case {"use": _}:
            return _build(*split_spec(described))
        case {"$float": text}:
            return float(text)
        case {"$tuple": items}:
            return tuple(rebuild(items))
        case {"$dict": pairs}:
            return dict(rebuild(pairs))
        case {"$array": [items, kind]}:
            return np.array(rebuild(items), kind)
        case {"$import": path}:
            return import_object(path)
        case Mapping():
            return {key: rebuild(value) for key, value in described.items()}
    return described


def _build(maker: Any, parameters: dict[str, Any]) -> Any:
    maker = import_object(maker) if isinstance(maker, str) else maker
    values = {key: rebuild(value) for key, value in parameters.items()}
    try:
        if isinstance(maker, type):
            return maker(**values)
        if values:
            from sklearn.base import clone

            return clone(maker).set_params(**values)
    except (TypeError, ValueError) as error:
        raise InputError(f"Cannot build {getattr(maker, '__name__', maker)}: {error}") from error
    return maker


def _is_its_parameters(estimator: Any) -> bool:
    """A frozen estimator keeps its fit when it is cloned, and no parameter holds that."""
    from sklearn.base import clone

    return "use" not in estimator.get_params(deep=False) and clone(estimator) is not estimator


def _path_of(named: Any) -> str:
    """The shortest import path, since a library's private modules move between versions."""
    place, name = getattr(named, "__module__", None) or "__main__", named.__qualname__
    parts = place.split(".")
    for depth in range(1, len(parts) + 1):
        module = sys.modules.get(".".join(parts[:depth]))
        if module and parts[0] != "__main__" and vars(module).get(name) is named:
            from_file = place.startswith(USER_MODULE_PREFIX)
            return f"{module.__file__ if from_file else module.__name__}:{name}"
    raise Indescribable
