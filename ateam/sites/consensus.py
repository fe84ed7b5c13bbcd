"""How the sites agree on a scaling and on columns. Only column numbers and scores travel."""

from collections.abc import Sequence

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.logs import log
from ateam.memory.frontier import default_tolerance
from ateam.reduction.effort import Budget
from ateam.settings import Scaling
from ateam.sites.federation import Federation
from ateam.sites.searching import propose, validate

EXCHANGES = 3
"""Rounds of search, between which the sites pass on their best columns."""
MOST_CANDIDATES = 6


def agree_on_scaling(sites: Federation) -> Scaling:
    """The one under which short searches get furthest, over all the sites' rows."""
    scalings = sites.crew.scalings
    if len(scalings) == 1 or not sites.searching:
        return scalings[0]
    with sites.stage("choosing a scaling", 0.1):
        replies = sites.ask(propose, scalings, sites.crew.budgets.pilot, at=sites.searching)
    costs = _say(sites) @ [[proposal.cost for proposal in reply] for reply in replies]
    return scalings[int(np.argmin(costs))]


def agree_on_columns(sites: Federation, scaling: Scaling) -> tuple[Ints, dict[int, Ints]]:
    """The columns that every site will use, and those that each site voted for."""
    everything = np.arange(len(sites.columns))
    if sites.settings.search == "rows" or not sites.searching:
        return everything, {}
    rounds = EXCHANGES if sites.settings.columns == "exchange" else 1
    final = sites.crew.budgets.final
    budget = final._replace(jobs=max(final.jobs // (2 * rounds), 3))
    ballots: list[Ints] = []
    cast: list[Ints] = []
    for _ in range(rounds):
        with sites.stage("searching columns", 0.3 / rounds):
            ballots = _ballots(sites, scaling, budget, _distinct(ballots)[: budget.jobs - 1])
        cast += ballots
    # Every round votes: the last alone tends to one small set, though a pool can use more.
    candidates = _by_votes(cast, np.tile(_say(sites), rounds), len(everything), sites.max_columns)
    with sites.stage("validating columns", 0.25):
        chosen = _best(sites, scaling, candidates)
    return chosen, dict(zip(sites.searching, ballots, strict=True))


def _say(sites: Federation) -> Floats:
    """Each searching site's share of the evidence: its rows' effective number, once weighted."""
    counts = sites.training_counts[sites.searching]
    shares = (counts > 0) * sites.whole.class_counts / sites.whole.class_counts.sum()
    effective = shares.sum(axis=1) ** 3 / (shares**2 / np.maximum(counts, 1)).sum(axis=1)
    return np.asarray(effective / effective.sum())


def _ballots(
    sites: Federation, scaling: Scaling, budget: Budget, offered: list[Ints]
) -> list[Ints]:
    return [
        reply[0].columns
        for reply in sites.ask(propose, [scaling], budget, offered, at=sites.searching)
    ]


def _by_votes(ballots: Sequence[Ints], say: Floats, n_columns: int, most: int) -> list[Ints]:
    """The columns with at least so many votes, for each number of votes; the fewest first."""
    votes = np.zeros(n_columns)
    for columns, weight in zip(ballots, say, strict=True):
        votes[columns] += weight
    ranked = np.argsort(-votes, kind="stable")
    supporters = np.bincount(np.concatenate(ballots), minlength=n_columns)
    needed = np.linspace(len(ballots), 0, min(len(ballots) + 1, MOST_CANDIDATES)).round()
    sizes = {min(int(np.count_nonzero(supporters >= least)), most) for least in needed}
    return [np.sort(ranked[:size]) for size in sorted(sizes - {0})]


def _best(sites: Federation, scaling: Scaling, candidates: list[Ints]) -> Ints:
    if len(candidates) == 1:
        return candidates[0]
    replies = sites.ask(validate, scaling, candidates, at=sites.searching)
    scores, tolerance = np.average(replies, axis=0, weights=_say(sites)), sites.settings.tolerance
    log("columns validated", sizes=[*map(len, candidates)], scores=scores.round(4).tolist())
    # Columns that suit a few rows may hold back the many that will be pooled.
    reach = scores.max(axis=1)
    slack = default_tolerance(reach.max()) if tolerance is None else tolerance
    searched = np.where(reach >= reach.max() - slack, scores[:, 0], -np.inf)
    return candidates[int(np.argmax(searched >= searched.max() - (tolerance or 0)))]


def _distinct(ballots: list[Ints]) -> list[Ints]:
    return list({columns.tobytes(): columns for columns in ballots}.values())
