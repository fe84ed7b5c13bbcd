"""Rival ways to choose rows or columns. Any row method chains with any column method."""

from collections.abc import Mapping
from typing import Any

from ateam.baselines.base import ColumnMethod, RowMethod
from ateam.baselines.condensing import CNN, IB2, IB3
from ateam.baselines.editing import DROP3, ENN
from ateam.baselines.foreign import ForeignSampler, ForeignSelector
from ateam.baselines.medoids import KMedoids
from ateam.baselines.relief import ReliefF
from ateam.baselines.sampling import OnePerCluster, RandomRows
from ateam.baselines.selective import SNN
from ateam.baselines.stochastic import RMHC, Genetic
from ateam.baselines.wrappers import BestFirst, ForwardSelection
from ateam.classifiers.describing import rebuild
from ateam.plugins import by_name, import_object, is_import_path, resolve, split_spec
from ateam.settings import Spec

__all__ = [
    "CNN",
    "COLUMN_METHODS",
    "DROP3",
    "ENN",
    "IB2",
    "IB3",
    "RMHC",
    "ROW_METHODS",
    "SNN",
    "BestFirst",
    "ColumnMethod",
    "ForwardSelection",
    "Genetic",
    "KMedoids",
    "OnePerCluster",
    "RandomRows",
    "ReliefF",
    "RowMethod",
    "column_method",
    "row_method",
]

ROW_METHODS: dict[str, type[RowMethod]] = by_name(
    RandomRows, KMedoids, CNN, SNN, ENN, IB2, IB3, DROP3, RMHC, Genetic, OnePerCluster
)
COLUMN_METHODS: dict[str, type[ColumnMethod]] = by_name(ReliefF, ForwardSelection, BestFirst)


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
    if is_import_path(part):
        part = import_object(part)
    if hasattr(part, own) or not hasattr(part, foreign):
        return resolve({"use": part, **fields}, catalogue, own, what)
    return rebuild({"use": part, **fields})
