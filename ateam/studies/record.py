"""What an experiment's folder holds."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from ateam.results.files import FORMAT

RESULTS = "results.csv"
CELLS = "cells.jsonl"
MARKDOWN = "summary.md"
LATEX = "summary.tex"
FILES = (RESULTS, CELLS, MARKDOWN, LATEX)


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, allow_inf_nan=False)


class Measures(Fact):
    """What a cell came to."""

    score: float
    """On the test fold."""
    rows: int
    columns: int
    row_share: float
    """Of the training fold's rows."""
    column_share: float
    cpu_seconds: float
    """To reduce, train and score."""
    jobs: int | None = None
    work: int | None = None
    """The ticks that the team's jobs took: 0 without a search, and None at sites."""
    search_cost: float | None = None
    """The lowest cost that the final search reached, on the training fold."""
    bytes: int | None = None
    """That left the sites."""


class Place(Fact):
    """Which cell it is."""

    data: str
    method: str
    """With the point of its sweep."""
    classifier: str
    repeat: int
    fold: int
    seed: int


class DataFacts(Fact):
    name: str
    source: str
    rows: int
    columns: int
    classes: int
    tested_folds: int
    hash: str
    """SHA-256 of the table as it was understood."""


class MethodFacts(Fact):
    name: str
    family: str
    """The name without the point of the sweep."""
    sweep: dict[str, Any]
    """For each swept setting its number here, or its value's label."""
    classifier: str | None
    """Its own, with which it stands in every comparison."""
    settings: dict[str, Any]


class Entry(Fact):
    """One method on one data set: means over its cells, or None if any failed or it has none."""

    data: str
    method: str
    cells: int
    failed: int
    score: float | None = None
    deviation: float | None = None
    """The standard deviation of the cells' scores."""
    rows: float | None = None
    columns: float | None = None
    row_share: float | None = None
    column_share: float | None = None
    cpu_seconds: float | None = None
    search_cost: float | None = None
    bytes: float | None = None


class Pair(Fact):
    """Wilcoxon's signed-rank test of two methods over the data sets."""

    first: str
    second: str
    wins: int
    losses: int
    p: float
    holm_p: float
    """Corrected for all the pairs of the comparison."""


class Comparison(Fact):
    """All methods under one classifier. Ranks and tests leave out a method with a failed cell."""

    classifier: str
    entries: list[Entry]
    mean_ranks: dict[str, float]
    """Best first; 1 is the best."""
    friedman_p: float | None
    """None with fewer than two data sets or three methods."""
    critical_difference: float | None
    """Nemenyi's, at 0.05. None with fewer than two data sets or two methods."""
    pairs: list[Pair]


class StudyRecord(Fact):
    """result.json."""

    format: int = FORMAT
    kind: Literal["experiment"] = "experiment"
    title: str
    metric: str
    cells: int
    failed: int
    reused: int
    """The cells that an earlier run had done."""
    seconds: float
    folds: int
    repeats: int
    fold_seed: int
    seeds: list[int]
    data: list[DataFacts]
    methods: list[MethodFacts]
    comparisons: list[Comparison]
    notices: list[str]
    settings: dict[str, Any]
    versions: dict[str, str]


def by_method(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Each method's entries, in the order of the data sets."""
    grouped: dict[str, list[Entry]] = {}
    for entry in entries:
        grouped.setdefault(entry.method, []).append(entry)
    return grouped
