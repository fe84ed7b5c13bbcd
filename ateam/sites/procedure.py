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
from ateam.sites.settings import ALL_DATA, META_LEARNING, OURS, Combination, SiteSettings
from ateam.sites.sifting import sift, sifts
from ateam.tables.table import Table


@dataclass(frozen=True, eq=False)
class Learnt:
    """A committee, and what travelled to make it."""

    committee: Committee
    combination: Combination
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


class Learner:
    """Runs the procedure once. If it is cut short, `best_so_far` gives what there is."""

    def __init__(self, sites: Federation) -> None:
        self._sites, self._scaling = sites, sites.crew.scalings[0]
        self._ballots: dict[int, Ints] = {}
        self._learnt: Learnt | None = None

    def run(self) -> Learnt:
        sites, scaling, how = self._sites, self._scaling, self._sites.settings.combination
        if sites.settings.method == META_LEARNING:
            members = sites.ask(train_here, scaling, holds="classifiers")
            # A nearest-neighbour classifier is its rows.
            is_rows = isinstance(sites.crew.classifier, OneNeighbour)
            n_rows = sites.training_counts.sum(axis=1) * is_rows
            return Learnt(_combined(sites, members, how), how, scaling, n_rows.tolist())
        kept = sent = self._gather()
        models = self._models(sent)
        if sifts(sites):
            with sites.stage("sifting the pool"):
                models = [sift(sites, models[0])]
            kept = _by_site(models[0].kept, sent)
        self._learnt = self._of(how, sent, kept, models)
        return self._learnt

    def best_so_far(self) -> Learnt | None:
        """The rows that have arrived, if any have: pooled without sifting, or in a plain vote."""
        sites, arrived = self._sites, self._sites.network.replies.get("rows")
        if self._learnt or not arrived:
            return self._learnt
        nothing = arrived[min(arrived)].take(np.arange(0))
        sent = [arrived.get(at, nothing) for at in range(len(sites.census))]
        models = self._models([table for table in sent if len(table)])
        return self._of(
            "pool" if sites.settings.combination == "pool" else "vote", sent, sent, models
        )

    def _gather(self) -> list[Table]:
        """The rows that each site sends."""
        sites, settings, columns = self._sites, self._sites.settings, None
        if settings.method != OURS:
            method = None if settings.method == ALL_DATA else row_method(settings.method)
            with sites.stage("selecting rows"):
                return sites.ask(select_here, self._scaling, method, holds="rows")
        self._scaling = agree_on_scaling(sites)
        if settings.columns != "own":
            columns, self._ballots = agree_on_columns(sites, self._scaling)
        with sites.stage("searching rows"):
            return sites.ask(reduce_here, self._scaling, columns, holds="rows")

    def _models(self, sent: list[Table]) -> list[Model]:
        tables = [_pool(sent)] if self._sites.settings.combination == "pool" else sent
        return [_model(self._sites, table, self._scaling) for table in tables]

    def _of(
        self, how: Combination, sent: list[Table], kept: list[Table], models: list[Model]
    ) -> Learnt:
        committee, n_rows = (
            _combined(self._sites, [*map(Member.of, models)], how),
            [*map(len, sent)],
        )
        return Learnt(committee, how, self._scaling, n_rows, sent, kept, models, self._ballots)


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


def _combined(sites: Federation, members: list[Member], combination: Combination) -> Committee:
    counts = sites.whole.class_counts
    committee, shares = Committee(members), counts / counts.sum()
    if combination == "pool":
        return committee
    if combination == "vote":
        return replace(committee, combiner=vote(np.ones(len(members)), shares))
    replies = sites.ask(count_patterns, committee)
    seen = Patterns(*map(np.concatenate, zip(*replies, strict=True)))
    weigh = stacking if combination == "stacking" else weighted_vote
    return replace(committee, combiner=weigh(seen, shares))
