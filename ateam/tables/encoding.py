"""Scaling numbers to [0, 1] and numbering categories, fitted on training rows alone."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from math import isqrt
from typing import Any, Self

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.settings import Scaling
from ateam.tables.encoded import EncodedTable
from ateam.tables.interpolating import Maps, interpolate
from ateam.tables.summary import QUANTILE_LEVELS, Summary, summarise
from ateam.tables.table import Table

STANDARD_SPAN = 6
"""Standard scaling maps this many standard deviations, around the mean, to [0, 1]."""
MOST_CATEGORIES = 30_000
"""Rarer categories than the commonest so many are treated as unseen."""


@dataclass(frozen=True)
class NumberScale:
    """A piecewise linear map, level beyond its ends. A gap gets the median."""

    knots: tuple[float, ...]
    heights: tuple[float, ...]
    median: float

    def __post_init__(self) -> None:
        if not 0 < len(self.knots) == len(self.heights):  # the kernel checks no bounds
            raise ValueError("A scale needs knots, and a height for each.")


@dataclass(frozen=True)
class CategoryRanks:
    """Numbers categories from the commonest down. A gap is a category; an unseen one is -1."""

    commonest: tuple[int, ...]
    """Values of `Table.values`, with -2 for a gap."""

    def __call__(self, values: Floats) -> Floats:
        codes = np.where(np.isnan(values), -2, values).astype(int)
        return np.asarray(self._ranks.take(codes + 2, mode="clip"))

    @cached_property
    def _ranks(self) -> Floats:
        """By value, from -2 up. The last stands for all higher values."""
        ranks = np.full(max(self.commonest) + 4, -1.0)
        ranks[np.add(self.commonest, 2)] = np.arange(len(self.commonest))
        return ranks


@dataclass(frozen=True)
class Encoding:
    """Turns a Table's values into an EncodedTable. A selection means nothing without it."""

    scaling: Scaling
    columns: tuple[NumberScale | CategoryRanks, ...]
    levels: int
    """Steps of the integer grid that distances are measured on."""

    @classmethod
    def fit(cls, table: Table, scaling: Scaling) -> Self:
        """The encoding of these training rows."""
        return cls.from_summary(summarise(table), len(table), scaling)

    @classmethod
    def from_summary(cls, summary: Summary, n_rows: int, scaling: Scaling) -> Self:
        """The encoding of `n_rows` training rows with this summary."""
        reach = _common_reach(summary) if scaling == "as-given" else 0.0
        columns = tuple(
            _rank_categories(summary.category_counts[index], n_rows)
            if index in summary.category_counts
            else _scale_numbers(summary, index, scaling, reach)
            for index in range(len(summary.counts))
        )
        # The largest squared distance has to stay below 2**30.
        return cls(scaling, columns, levels=isqrt((2**30 - 1) // len(columns)))

    def take_columns(self, columns: Ints) -> Self:
        """The encoding of these columns alone."""
        taken = tuple(self.columns[column] for column in columns)
        return self if taken == self.columns else replace(self, columns=taken)

    def encode(self, table: Table) -> EncodedTable:
        """Encode labelled rows."""
        encoded, classes = self.encode_values(table.values), tuple(table.classes.tolist())
        return replace(encoded, labels=table.labels, n_classes=len(classes), classes=classes)

    def encode_values(self, values: Floats) -> EncodedTable:
        """Encode rows whose labels are unknown."""
        scaled, n_categories = interpolate(values, self._maps), np.zeros(len(self.columns), int)
        for index, column in enumerate(self.columns):
            if isinstance(column, CategoryRanks):
                scaled[index], n_categories[index] = column(values[:, index]), len(column.commonest)
        return EncodedTable(
            scaled=scaled,
            n_categories=n_categories,
            labels=np.zeros(len(values), np.int32),
            n_classes=0,
            levels=self.levels,
            span=self._span(),
        )

    @cached_property
    def _maps(self) -> Maps:
        scales = [
            (each.knots, each.heights, each.median)
            if isinstance(each, NumberScale)
            else ((), (), 0)
            for each in self.columns
        ]
        knots, heights, medians = zip(*scales, strict=True)
        return Maps(
            starts=np.cumsum([0, *map(len, knots)]),
            knots=np.fromiter(chain.from_iterable(knots), float),
            heights=np.fromiter(chain.from_iterable(heights), float),
            fillers=np.array(medians, float),
        )

    def __getstate__(self) -> dict[str, Any]:
        """Without the arrays, which would come through Ray read-only and compile apart."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def _span(self) -> float:
        if self.scaling != "as-given":
            return STANDARD_SPAN if self.scaling == "standard" else 1
        scales = [column for column in self.columns if isinstance(column, NumberScale)]
        return max((scale.knots[-1] - scale.knots[0] for scale in scales), default=1) or 1


def _rank_categories(counts: Ints, n_rows: int) -> CategoryRanks:
    with_gaps = np.append(counts, n_rows - counts.sum())
    order = np.argsort(-with_gaps, kind="stable")[: np.count_nonzero(with_gaps)]
    order[order == len(counts)] = -2
    return CategoryRanks(tuple(order[:MOST_CATEGORIES].tolist()))


def _common_reach(summary: Summary) -> float:
    """The range that [0, 1] stands for in every column, when numbers keep their proportions.

    A long tail is cut, or the grid would be too coarse for the other rows.
    """
    quantiles = np.delete(summary.quantiles, list(summary.category_counts), axis=0)
    whole, inner = ((quantiles[:, -1 - cut] - quantiles[:, cut]).max(initial=0) for cut in (0, 1))
    return float(min(whole, 4 * inner or whole))


def _scale_numbers(summary: Summary, column: int, scaling: Scaling, reach: float) -> NumberScale:
    quantiles = summary.quantiles[column]
    lowest, median, highest = quantiles[:: len(quantiles) // 2].tolist()
    if lowest == highest:
        return NumberScale((lowest,), (0.5,), median)
    if scaling == "min-max":
        return NumberScale((lowest, highest), (0.0, 1.0), median)
    if scaling == "as-given":
        # As near the median as the middle can be, without cutting more than it has to.
        middle = float(np.clip(median, *sorted((lowest + reach / 2, highest - reach / 2))))
        return NumberScale((middle - reach / 2, middle + reach / 2), (0.0, 1.0), median)
    if scaling == "standard":
        mean = float(summary.means[column])
        reach = float(summary.deviations[column]) * STANDARD_SPAN / 2
        return NumberScale((mean - reach, mean + reach), (0.0, 1.0), median)
    # Equal values share their middle rank.
    knots, first, repeats = np.unique(quantiles, return_index=True, return_counts=True)
    heights = QUANTILE_LEVELS[first] + QUANTILE_LEVELS[repeats - 1] / 2
    return NumberScale(tuple(knots.tolist()), tuple(heights.tolist()), median)
