"""Means, ranks and tests. As Demšar (2006) advises, a data set is one observation."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from math import sqrt
from statistics import fmean

import numpy as np
from scipy import stats

from ateam.arrays import Floats
from ateam.studies.record import Comparison, Entry, Measures, Pair, by_method

LEVEL = 0.05
AVERAGED = [name for name in Measures.model_fields if name in Entry.model_fields]
DECIMALS = 10
"""Scores that differ only by the order of a sum are ties."""


def entry_of(data: str, method: str, cells: Sequence[Measures | None]) -> Entry:
    """A failed cell is None. The mean of the other folds could not be compared with anything."""
    done = [cell for cell in cells if cell]
    if not done or len(done) < len(cells):
        return Entry(data=data, method=method, cells=len(cells), failed=len(cells) - len(done))
    values = {name: [getattr(cell, name) for cell in done] for name in AVERAGED}
    means = {name: fmean(own) for name, own in values.items() if None not in own}
    deviation = float(np.std(values["score"], ddof=1)) if len(done) > 1 else None
    return Entry(data=data, method=method, cells=len(done), failed=0, deviation=deviation, **means)


def compare(classifier: str, entries: Sequence[Entry]) -> Comparison:
    scores = {
        method: np.array([each.score for each in own], float).round(DECIMALS)
        for method, own in by_method(entries).items()
        if all(each.score is not None for each in own)
    }
    table = np.array(list(scores.values()))  # methods x data sets
    ranks = stats.rankdata(-table, axis=0).mean(axis=1).tolist() if scores else []
    mean_ranks = dict(sorted(zip(scores, ranks, strict=True), key=lambda item: item[1]))
    testable = len(scores) > 1 and table.shape[1] > 1
    return Comparison(
        classifier=classifier,
        entries=list(entries),
        mean_ranks=mean_ranks,
        friedman_p=_friedman(table) if testable and len(scores) > 2 else None,
        critical_difference=_nemenyi(*table.shape) if testable else None,
        pairs=_pairs({method: scores[method] for method in mean_ranks}) if testable else [],
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's (1979) step-down correction."""
    order = np.argsort(p_values, kind="stable")
    corrected = np.empty(len(order))
    steps = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    corrected[order] = np.minimum(np.maximum.accumulate(steps), 1)
    return [float(value) for value in corrected]


def _friedman(table: Floats) -> float:
    return float(stats.friedmanchisquare(*table).pvalue) if np.ptp(table, axis=0).any() else 1.0


def _nemenyi(n_methods: int, n_sets: int) -> float:
    quantile = float(stats.studentized_range.ppf(1 - LEVEL, n_methods, np.inf))
    return quantile * sqrt(n_methods * (n_methods + 1) / (12 * n_sets))


def _pairs(scores: Mapping[str, Floats]) -> list[Pair]:
    names = list(combinations(scores, 2))
    gaps = [(scores[first] - scores[second]).round(DECIMALS) for first, second in names]
    p_values = [float(stats.wilcoxon(gap).pvalue) if gap.any() else 1.0 for gap in gaps]
    return [
        Pair(
            first=first,
            second=second,
            wins=int((gap > 0).sum()),
            losses=int((gap < 0).sum()),
            p=p,
            holm_p=corrected,
        )
        for (first, second), gap, p, corrected in zip(
            names, gaps, p_values, holm(p_values), strict=True
        )
    ]
