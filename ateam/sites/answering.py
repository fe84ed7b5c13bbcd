"""What a site tells besides its searches. What these functions return leaves the site."""

from typing import Any, NamedTuple

import numpy as np

from ateam.arrays import Ints
from ateam.reduction.marking import affordable_rows
from ateam.reduction.model import Model
from ateam.results.fingerprint import hash_of
from ateam.settings import Scaling
from ateam.sites.committee import Committee, Member, Patterns
from ateam.sites.part import Brief, Part
from ateam.sites.reading import Plan
from ateam.sites.scoring import Scored, score_of
from ateam.tables.summary import Summary, summarise
from ateam.tables.table import Table


class Census(NamedTuple):
    summary: Summary
    """Of the training rows."""
    training_counts: Ints
    class_counts: Ints
    n_tested: int


def hash_here(source: Any, plan: Plan) -> str:
    """It does not change with another site's categories or classes."""
    return hash_of(plan.as_it_is(source))


def census(source: Any, brief: Brief) -> Census:
    part = Part(source, brief)
    counts = np.bincount(part.train.labels, minlength=len(part.class_counts))
    return Census(summarise(part.train), counts, part.class_counts, len(part.test))


def train_here(source: Any, brief: Brief, scaling: Scaling) -> Member:
    """The classifier of all the site's training rows, which is what meta-learning sends."""
    part = Part(source, brief)
    return _member(part, part.train, scaling)


def count_patterns(source: Any, brief: Brief, committee: Committee) -> Patterns:
    """On rows that no member was trained on."""
    table = Part(source, brief).weighing
    answers = np.empty((0, len(committee.members)), int)
    if len(table):
        answers = committee.answers(table.values, table.columns, {})
    patterns, counts = np.unique(np.c_[answers, table.labels], axis=0, return_counts=True)
    return Patterns(patterns[:, :-1], patterns[:, -1], counts)


def score_here(source: Any, brief: Brief, committee: Committee | None) -> Scored:
    """On the held-out rows. With no committee, what the site's own table achieves alone."""
    part, crew = Part(source, brief), brief.crew
    if committee is None:
        rows = affordable_rows(
            crew.classifier, part.train, np.arange(len(part.train)), len(part.test)
        )
        committee = Committee([_member(part, part.train.take(rows), crew.scalings[0])])
    probabilities = committee.predict_proba(part.test.values, part.test.columns, {})
    return score_of(probabilities, part.test, crew.settings.metric)


def _member(part: Part, rows: Table, scaling: Scaling) -> Member:
    assert part.brief.whole
    crew, encoding = part.brief.crew, part.brief.whole.encoding(scaling)
    return Member.of(Model(rows, encoding, crew.classifier, crew.settings.seed))
