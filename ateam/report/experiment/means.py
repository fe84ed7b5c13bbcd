"""Each method's means over the data sets."""

from statistics import fmean
from typing import NamedTuple

from ateam.studies.record import Comparison, MethodFacts, StudyRecord, by_method


class Mean(NamedTuple):
    method: MethodFacts
    score: float
    row_share: float
    column_share: float
    cpu_seconds: float


def means_of(record: StudyRecord, comparison: Comparison) -> list[Mean]:
    """In the file's order, and without the methods that failed in some cell."""
    entries = by_method(comparison.entries)
    return [
        Mean(
            method,
            *(
                fmean(getattr(each, name) for each in entries[method.name])
                for name in Mean._fields[1:]
            ),
        )
        for method in record.methods
        if method.name in comparison.mean_ranks
    ]
