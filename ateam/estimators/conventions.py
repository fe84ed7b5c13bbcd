"""What makes a choice of rows an imbalanced-learn sampler, and of columns a selector."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields
from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import InputTags, Tags, _safe_indexing
from sklearn.utils.validation import check_is_fitted, validate_data

from ateam.arrays import Bools, Ints
from ateam.errors import InputError
from ateam.settings import Reading
from ateam.tables.frames import Understood, table_from


class RawTableEstimator(BaseEstimator, ABC):  # type: ignore[misc]
    """Is fitted on a labelled table as it comes, with texts and gaps."""

    def _reading(self) -> Reading:
        """How X is understood."""
        return Reading()

    def _understand(self, X: Any, y: Any, groups: Any) -> Understood:
        if y is None:
            raise InputError("Fitting requires y to be passed, but the target y is None.")
        X = _indexable(X)
        understood = table_from(X, y, self._reading(), groups)
        validate_data(self, X, skip_check_array=True)
        self.n_features_in_ = len(understood.names)
        return understood

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags = _InputTags()
        tags.input_tags.sparse = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags


class SamplerBase(OneToOneFeatureMixin, RawTableEstimator):  # type: ignore[misc]
    """Keeps some rows. They come back as they were given: same type, order, index and dtypes."""

    @abstractmethod
    def _select_rows(self, understood: Understood) -> Ints:
        """The kept rows' positions in X, as in `Table.positions`."""

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Set `sample_indices_`, and `sampling_strategy_`: how many rows each class keeps."""
        understood = self._understand(X, _from_one_hot(y), groups)
        self.sample_indices_ = np.sort(self._select_rows(understood))
        table = understood.table
        kept = table.labels[np.searchsorted(table.positions, self.sample_indices_)]
        counts = np.bincount(kept, minlength=len(table.classes))
        self.sampling_strategy_ = dict(zip(table.classes.tolist(), counts.tolist(), strict=True))
        return self

    def fit_resample(self, X: Any, y: Any, groups: Any = None) -> tuple[Any, Any]:
        """The kept rows of X and y."""
        rows = self.fit(X, y, groups).sample_indices_
        return _take(_indexable(X), rows, axis=0), _take(_indexable(y), rows, axis=0)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "sampler"
        return _TagsOfSampler(**{tag.name: getattr(tags, tag.name) for tag in fields(tags)})


class ColumnSelectorBase(SelectorMixin, RawTableEstimator):  # type: ignore[misc]
    """Keeps some columns. Fitted on a DataFrame, it returns DataFrames with their own dtypes."""

    @abstractmethod
    def _select_columns(self, understood: Understood) -> Ints:
        """The kept columns' positions in X, as in `Column.position`."""

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Set `support_`, which tells for each column whether it is kept."""
        understood = self._understand(X, y, groups)
        self.support_ = np.isin(np.arange(self.n_features_in_), self._select_columns(understood))
        self._keeps_frames = hasattr(_indexable(X), "columns")
        return self

    def transform(self, X: Any) -> Any:
        """The kept columns of X."""
        columns, X = self.get_support(indices=True), _indexable(X)
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind == "U":
            X = np.array(X, object)  # among texts, numpy would turn numbers into text
        X = validate_data(
            self,
            X,
            reset=False,
            skip_check_array=self._keeps_frames and hasattr(X, "columns"),
            accept_sparse=True,
            dtype=None,
            ensure_all_finite=False,
        )
        return _take(X, columns, axis=1)

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self, "support_")
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def _indexable(data: Any) -> Any:
    """The data, in a form whose rows can be taken."""
    if isinstance(data, dict) and not issparse(data):
        import pandas as pd

        return pd.DataFrame(data)
    return data if hasattr(data, "shape") or isinstance(data, list | tuple) else np.asarray(data)


def _take(data: Any, positions: Ints, axis: int) -> Any:
    if hasattr(data, "tocsr"):  # not every sparse format can be indexed
        return _safe_indexing(data.tocsr(), positions, axis=axis).asformat(data.format)
    if getattr(data, "ndim", 2) == 1:  # scikit-learn fails on pandas' arrays of text
        return data.take(positions)
    return _safe_indexing(data, positions, axis=axis)


def _from_one_hot(y: Any) -> Any:
    """Labels as a vector. imbalanced-learn's samplers also take a column for each class."""
    marks = np.asarray(y)
    if marks.ndim != 2 or marks.shape[1] == 1:
        return y
    if not np.isin(marks, (0, 1)).all() or (marks.sum(axis=1) != 1).any():
        raise InputError("Multilabel and multioutput targets are not supported.")
    return marks.argmax(axis=1)


# imbalanced-learn adds these tags to scikit-learn's.
@dataclass
class _InputTags(InputTags):  # type: ignore[misc]
    dataframe: bool = True


@dataclass
class _SamplerTags:
    sample_indices: bool = True


@dataclass
class _TagsOfSampler(Tags):  # type: ignore[misc]
    sampler_tags: _SamplerTags = field(default_factory=_SamplerTags)
