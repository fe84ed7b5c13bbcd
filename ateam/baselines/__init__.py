"""Rival ways to choose rows or columns. Any row method chains with any column method."""

from collections.abc import Mapping
from typing import Any

from ateam.baselines.base import ColumnMethod, RowMethod
from ateam.baselines.foreign import ForeignSampler, ForeignSelector
from ateam.baselines.medoids import KMedoids
from ateam.baselines.relief import ReliefF
from ateam.baselines.sampling import OnePerCluster, RandomRows
from ateam.plugins import by_name, import_object, resolve, split_spec
from ateam.settings import Spec

__all__ = [
    "COLUMN_METHODS",
    "ROW_METHODS",
    "ColumnMethod",
    "KMedoids",
    "OnePerCluster",
    "RandomRows",
    "ReliefF",
    "RowMethod",
    "column_method",
    "row_method",
]

ROW_METHODS: dict[str, type[RowMethod]] = by_name(RandomRows, KMedoids, OnePerCluster)
COLUMN_METHODS: dict[str, type[ColumnMethod]] = by_name(ReliefF)


def row_method(spec: Spec) -> RowMethod:
    """The row method, or the imbalanced-learn sampler, that `spec` names."""
    part = _resolve(spec, ROW_METHODS, "select_rows", "fit_resample", "row method")
    return part if hasattr(part, "select_rows") else ForeignSampler(sampler=part)


def column_method(spec: Spec) -> ColumnMethod:
    """The column method, or the scikit-learn selector, that `spec` names."""
    part = _resolve(spec, COLUMN_METHODS, "select_columns", "get_support", "column method")
    return part if hasattr(part, "select_columns") else ForeignSelector(selector=part)


def _resolve(spec: Spec, catalogue: Mapping[str, Any], own: str, foreign: str, what: str) -> Any:
    part, fields = split_spec(spec)
    if isinstance(part, str) and (":" in part or "." in part):
        part = import_object(part)
    if hasattr(part, own) or not hasattr(part, foreign):
        return resolve({"use": part, **fields}, catalogue, own, what)
    fields = {name: _argument(value) for name, value in fields.items()}
    return resolve({"use": part, **fields}, catalogue, foreign, what)


def _argument(value: Any) -> Any:
    """Build a nested `{use: ...}`: the estimator that RFE needs, or SelectKBest's function."""
    if not isinstance(value, Mapping) or "use" not in value:
        return value
    part, fields = split_spec(value)
    part = import_object(part) if isinstance(part, str) else part
    if not isinstance(part, type) and not fields:
        return part
    fields = {name: _argument(field) for name, field in fields.items()}
    return resolve({"use": part, **fields}, {}, "fit", "estimator")
