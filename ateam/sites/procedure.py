"""The whole procedure: the sites agree, reduce, and their kept rows become one classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ateam.arrays import Ints
from ateam.baselines import row_method
from ateam.classifiers.neighbours import OneNeighbour
from ateam.clustering import clustering_from
from ateam.reduction.crew import Crew
from ateam.reduction.model import Model
from ateam.settings import Scaling, Settings
from ateam.sites.answering import count_patterns, score_here, train_here
from ateam.sites.committee import Committee, Member, Patterns, stacking, vote, weighted_vote
from ateam.sites.consensus import agree_on_columns, agree_on_scaling
from ateam.sites.federation import Federation
from ateam.sites.scoring import Scored
from ateam.sites.searching import reduce_here, select_here
from ateam.sites.settings import ALL_DATA, META_LEARNING, OURS, SiteSettings
from ateam.sites.sifting import sift, sifts
from ateam.tables.table import Table


@dataclass(frozen=True, eq=False)
class Learnt:
    """A committee, and what travelled to make it."""

    committee: Committee
    scaling: Scaling
    rows_sent: list[int]
    sent: list[Table] = field(default_factory=list)
    """By each site. Empty for meta-learning, where it sends a classifier."""
    kept: list[Table] = field(default_factory=list)
    """What sifting left of that."""
    models: list[Model] = field(default_factory=list)
    """The members with their rows: the pool, or one for each site."""
    ballots: dict[int, Ints] = field(default_factory=dict)
    """The columns that each site voted for."""


def crew_for(settings: SiteSettings) -> Crew:
    """Checks and builds the parts that the settings name, whose files the sites may not have."""
    if settings.method not in (OURS, ALL_DATA, META_LEARNING):
        row_method(settings.method)
    shared = {name: getattr(settings, name) for name in Settings.model_fields}
    if settings.clustering is not None:
        shared["clustering"] = clustering_from(settings.clustering)
    return Crew(Settings.of(**shared))


def learn(sites: Federation) -> Learnt:
    settings, crew = sites.settings, sites.crew
    scaling, ballots = crew.scalings[0], dict[int, Ints]()
    if settings.method == META_LEARNING:
        members = sites.ask(train_here, scaling, holds="classifiers")
        # A nearest-neighbour classifier is its rows.
        n_rows = sites.training_counts.sum(axis=1) * isinstance(crew.classifier, OneNeighbour)
        return Learnt(_combined(sites, members), scaling, n_rows.tolist())
    if settings.method == OURS:
        scaling, columns = agree_on_scaling(sites), None
        if settings.columns != "own":
            columns, ballots = agree_on_columns(sites, scaling)
        with sites.stage("searching rows"):
            sent = sites.ask(reduce_here, scaling, columns, holds="rows")
    else:
        method = None if settings.method == ALL_DATA else row_method(settings.method)
        with sites.stage("selecting rows"):
            sent = sites.ask(select_here, scaling, method, holds="rows")
    kept, tables = sent, [_pool(sent)] if settings.combination == "pool" else sent
    models = [_model(sites, table, scaling) for table in tables]
    if sifts(sites):
        with sites.stage("sifting the pool"):
            models = [sift(sites, models[0])]
        kept = _by_site(models[0].kept, sent)
    committee = _combined(sites, [*map(Member.of, models)])
    return Learnt(committee, scaling, [*map(len, sent)], sent, kept, models, ballots)


def scores(sites: Federation, committee: Committee | None) -> dict[int, Scored]:
    """At each site that holds rows out. With no committee, each site's own table answers."""
    testing = [site for site, census in enumerate(sites.census) if census.n_tested]
    return dict(zip(testing, sites.ask(score_here, committee, at=testing), strict=True))


def _model(sites: Federation, table: Table, scaling: Scaling) -> Model:
    sent = {column.position for column in table.columns}
    columns = np.flatnonzero([column.position in sent for column in sites.columns])
    encoding = sites.whole.encoding(scaling).take_columns(columns)
    return Model(table, encoding, sites.crew.classifier, sites.settings.seed)


def _pool(sent: Sequence[Table]) -> Table:
    """Its positions count through the sites' rows in turn, each site's in ascending order."""
    ordered = [table.take(np.argsort(table.positions)) for table in sent]
    labels = np.concatenate([table.labels for table in ordered])
    values = np.concatenate([table.values for table in ordered])
    pool = replace(sent[0], values=values, labels=labels, positions=np.arange(len(labels)))
    return pool.take(pool.canonical_order())  # no site wins all the ties


def _by_site(pool: Table, sent: Sequence[Table]) -> list[Table]:
    """The rows of each site that are still in the pool."""
    ends = np.cumsum([len(table) for table in sent])
    stayed = np.split(np.isin(np.arange(ends[-1]), pool.positions), ends[:-1])
    return [
        table.take(np.argsort(table.positions)[stays])
        for table, stays in zip(sent, stayed, strict=True)
    ]


def _combined(sites: Federation, members: list[Member]) -> Committee:
    combination, counts = sites.settings.combination, sites.whole.class_counts
    committee, shares = Committee(members), counts / counts.sum()
    if combination == "pool":
        return committee
    if combination == "vote":
        return replace(committee, combiner=vote(np.ones(len(members)), shares))
    replies = sites.ask(count_patterns, committee)
    seen = Patterns(*map(np.concatenate, zip(*replies, strict=True)))
    weigh = stacking if combination == "stacking" else weighted_vote
    return replace(committee, combiner=weigh(seen, shares))
