"""A site's table while a task works on it, and which of its rows serve what."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ateam.arrays import Ints
from ateam.reduction.crew import Crew
from ateam.reduction.splits import shuffled
from ateam.reduction.training import Training
from ateam.settings import Scaling
from ateam.sites.reading import Plan
from ateam.tables.encoding import Encoding
from ateam.tables.strata import dealt
from ateam.tables.summary import Summary
from ateam.tables.table import Table

HELD_OUT = 5
"""One row in so many is held out to test the result, and one to weigh the sites' classifiers."""


class Whole(NamedTuple):
    """The training rows of all sites together."""

    summary: Summary
    class_counts: Ints

    def encoding(self, scaling: Scaling) -> Encoding:
        return Encoding.from_summary(self.summary, int(self.class_counts.sum()), scaling)


@dataclass(frozen=True, eq=False)
class Brief:
    """What a site is told with every request."""

    name: str
    plan: Plan | None
    """None if the source is a Table, and so in the agreed form already."""
    crew: Crew
    tests: bool
    """Whether it holds rows out to test the result."""
    weighs: bool
    """Whether it holds rows out to weigh the sites' classifiers."""
    whole: Whole | None = None
    """Known once the census is in."""
    quota: int | None = None
    """The most rows that it may send."""
    seconds: float | None = None


class Part:
    """The rows are split in the same way by every task."""

    def __init__(self, source: Any, brief: Brief) -> None:
        self.brief = brief
        table: Table = brief.plan.read(source) if brief.plan else source
        self.class_counts = np.bincount(table.labels, minlength=len(table.classes))
        order = shuffled(table, (brief.crew.settings.seed, 1))
        roles = _roles(table, order, brief)
        self.test, self.weighing, self.train = (
            table.take(order[roles == role]) for role in range(3)
        )

    def training(self, columns: Ints | None = None) -> Training:
        """For a search under the common encoding and class shares, perhaps with fixed columns.

        It knows only the classes that are here, which some metrics insist on.
        """
        assert self.brief.whole
        summary, counts = self.brief.whole
        here, labels = np.unique(self.train.labels, return_inverse=True)
        table = replace(self.train, labels=labels.astype(np.int32), classes=here)
        settings = self.brief.crew.settings.but(max_rows=self.brief.quota)
        if columns is not None:
            fixed = set(columns.tolist())
            marked = (replace(each, required=at in fixed) for at, each in enumerate(table.columns))
            table = replace(table, columns=tuple(marked))
            settings = settings.but(max_columns=len(fixed))
        return Training(
            table,
            settings,
            summary=(summary, int(counts.sum())),
            class_shares=counts[here] / counts[here].sum(),
        )


def _roles(table: Table, order: Ints, brief: Brief) -> Ints:
    """For each row in this order: 0 to test, 1 to weigh and 2 to train. Every class trains."""
    labels = table.labels[order]
    groups = order if table.groups is None else table.groups[order]
    if table.groups is None:
        folds = dealt(labels, HELD_OUT)
    else:  # by the group alone, so that one that spans sites has one role at all of them
        salt = np.random.default_rng(brief.crew.settings.seed).integers(2**63, dtype=np.uint64)
        mixed = (groups.astype(np.uint64) ^ salt) * np.uint64(0x9E3779B97F4A7C15)
        folds = (mixed >> np.uint64(40)).astype(int) % HELD_OUT
    roles = np.select([(folds == 0) & brief.tests, (folds == 1) & brief.weighs], [0, 1], 2)
    for label in np.setdiff1d(labels, labels[roles == 2]):
        roles[groups == groups[np.argmax(labels == label)]] = 2
    return roles
