"""One table dealt out to make-believe sites, for experiments."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.errors import InputError
from ateam.reduction.splits import shuffled
from ateam.sites.federation import Federation
from ateam.sites.network import Network, Site
from ateam.sites.procedure import Learner, Learnt, crew_for
from ateam.sites.settings import SiteSettings
from ateam.tables.table import Column, Table
from ateam.team.runtime import open_runtime


@dataclass(frozen=True, eq=False)
class Simulated:
    """What the sites learnt. It answers for rows with all the columns of their table."""

    learnt: Learnt
    columns: tuple[Column, ...]
    bytes: int
    """That left the sites."""

    @property
    def rows(self) -> int:
        """That left the sites."""
        return sum(self.learnt.rows_sent)

    @property
    def kept_columns(self) -> Ints:
        """The `Column.position` of each column that some classifier uses."""
        members = self.learnt.committee.members
        return np.unique([column.position for each in members for column in each.columns])

    def predict_proba(self, values: Floats) -> Floats:
        return self.learnt.committee.predict_proba(values, self.columns, {})

    def predict(self, values: Floats) -> Ints:
        """Indices into the table's classes."""
        return np.asarray(self.predict_proba(values).argmax(axis=1))


def deal(table: Table, n_sites: int, skew: float = 0.0, seed: int = 0) -> list[Table]:
    """Sites with even class mixes; or with `skew`, that share of each class goes to its home.

    Classes and sites are paired off in turn, so every class has a home and every site is one.
    With a skew of 1 a site has none but its own classes.
    """
    if not 2 <= n_sites <= len(table):
        raise InputError(f"Give from 2 to {len(table)} sites, since each needs a row.")
    if not 0 <= skew <= 1:
        raise InputError("Give a skew from 0 to 1.")
    order, turn = shuffled(table, (seed, 2)), 0
    site_of, present = np.empty(len(table), int), np.unique(table.labels)
    for rank, label in enumerate(present):
        rows = order[table.labels[order] == label]
        at_home, spread = np.split(rows, [int(skew * len(rows))])
        homes = np.arange(rank % n_sites, n_sites, len(present))
        site_of[at_home] = np.resize(homes, len(at_home))
        site_of[spread] = (turn + np.arange(len(spread))) % n_sites
        turn += len(spread)
    return [table.take(np.flatnonzero(site_of == site)) for site in np.unique(site_of)]


@contextmanager
def dealt_out(
    table: Table, n_sites: int, settings: SiteSettings, skew: float = 0.0
) -> Iterator[Federation]:
    """Raises an InputError if the sites cannot keep the limits. No row is held out for a test."""
    settings, crew = settings.but(estimate=False, compare=False), crew_for(settings)
    parts = deal(table, n_sites, skew, settings.seed)
    with open_runtime(settings.workers, settings.ray) as runtime:
        network = Network([Site(f"site {at}", part) for at, part in enumerate(parts, 1)], runtime)
        yield Federation(network, [None] * len(parts), table.columns, settings, crew)


def simulate(table: Table, n_sites: int, settings: SiteSettings, skew: float = 0.0) -> Simulated:
    """Learn from all the rows of `table`, dealt out to sites."""
    with dealt_out(table, n_sites, settings, skew) as sites:
        learnt = Learner(sites).run()
    return Simulated(learnt, table.columns, sum(sent.total() for sent in sites.network.sent))
