"""Other libraries' samplers and selectors, used as rivals."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ateam.arrays import Ints
from ateam.baselines.base import ColumnMethod, RowMethod
from ateam.errors import InputError
from ateam.tables.encoded import EncodedTable


class ForeignSampler(RowMethod):
    """An imbalanced-learn sampler, which sees scaled numbers and one-hot categories."""

    sampler: Any

    def select_rows(self, table: EncodedTable, rng: Generator) -> Ints:
        sampler = _seeded(self.sampler, rng)
        features, labels = sampler.fit_resample(table.features, table.labels)
        if hasattr(sampler, "sample_indices_"):
            return _some(np.unique(sampler.sample_indices_), sampler, "row")
        # Pipelines and some samplers do not say which rows they kept.
        rows: dict[tuple[bytes, int], list[int]] = {}
        for row, key in enumerate(_keys(table.features, table.labels)):
            rows.setdefault(key, []).append(row)
        kept = _keys(features, labels)
        if not all(key in rows for key in kept):
            raise InputError(
                f"{type(sampler).__name__} makes up new rows. "
                "Only a sampler that keeps some of the table's own rows can be compared."
            )
        found = [rows[key].pop() for key in kept if rows[key]]
        return _some(np.sort(found), sampler, "row")


class ForeignSelector(ColumnMethod):
    """A scikit-learn selector. A column is kept if any of its one-hot features is."""

    selector: Any

    def select_columns(self, table: EncodedTable, rng: Generator) -> Ints:
        selector = _seeded(self.selector, rng)
        selector.fit(table.features, table.labels)
        return _some(np.unique(table.feature_columns[selector.get_support()]), selector, "column")


def _seeded(estimator: Any, rng: Generator) -> Any:
    """An unfitted copy, with a seed wherever its owner gave none."""
    from sklearn.base import clone

    copy = clone(estimator, safe=False)
    if hasattr(copy, "get_params"):
        for name, value in copy.get_params().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                copy.set_params(**{name: int(rng.integers(2**31))})
    return copy


def _keys(features: Any, labels: Ints) -> list[tuple[bytes, int]]:
    rows = np.asarray(features, np.float32)
    return [(row.tobytes(), int(label)) for row, label in zip(rows, labels, strict=True)]


def _some(kept: Ints, estimator: Any, what: str) -> Ints:
    if not len(kept):
        raise InputError(f"{type(estimator).__name__} kept no {what}.")
    return kept
