"""The default team's final cost beside each of its agents' alone, at equal work.

Every contestant gets the same objective (the first training fold, min-max scaled, 1% of the rows
but 4 to 8 a class, scored on at most 3,000 rows), the same constructors and as many jobs of the
same budget. The chain is one annealing job with the work of them all. Figures are mean costs over
24 seeds (the quick form: two), in percent above the team's: more than 0 means that the team did
better.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from ateam.agents.annealing import Annealing
from ateam.agents.catalogue import DEFAULT_AGENTS
from ateam.agents.constructors import GuidedStart
from ateam.reduction.crew import Crew
from ateam.reduction.training import Problem, Training
from ateam.settings import Settings
from ateam.tables.sources import source_of
from ateam.team.runtime import open_runtime
from ateam.team.search import Search
from ateam.team.stopping import Jobs
from experiments.benchmarks.common import SMALL, folds, judge, show
from experiments.benchmarks.fits import SIXTEEN


class Chain(GuidedStart):
    def improve(self, walk):
        Annealing().improve(walk)


def run(quick: bool) -> None:
    runs = {name: _costs(name, 2 if quick else 24) for name in (SMALL[:4] if quick else SIXTEEN)}
    table = pd.DataFrame({name: costs.mean() for name, costs in runs.items()}).T
    above = 100 * (table.div(table.pop("team"), axis=0) - 1)
    noise = [100 * costs.team.sem() / costs.team.mean() for costs in runs.values()]
    by_set = above.assign(noise=noise).round(1).astype(str).itertuples()
    lines = [*by_set, ("**mean**", *above.mean(), "")]
    show("Cost above the team's, %", ("set", *above, "the team's standard error"), lines)
    near = int((1 + above.min(axis=1) / 100 >= 1 / 1.01).sum())
    print()
    judge("lower on average than each", all(above.mean() > 0))
    judge(f"within 1% of the best on all but two ({near} of {len(above)})", near >= len(above) - 2)


def _costs(name: str, n_seeds: int) -> pd.DataFrame:
    problem, lines = _problem(name), []
    with open_runtime() as runtime:
        for seed in range(n_seeds):
            searches = _contestants(Crew(Settings(seed=seed)), problem)
            outcomes = runtime.solve(list(searches.values()))
            lines.append([outcome.solutions[0].cost for outcome in outcomes])
    return pd.DataFrame(lines, columns=list(searches))


def _problem(name: str) -> Problem:
    fold, settings = next(folds(name)), Settings()
    table = source_of(fold.train, fold.train_labels, settings, None).understood.table
    training, n_classes = Training(table, settings), len(table.classes)
    limit = int(np.clip(len(table) // 100, 4 * n_classes, 8 * n_classes))
    return training.problem(training.all_rows, "min-max", limit, 3000)


def _contestants(crew: Crew, problem: Problem) -> dict[str, Search]:
    jobs = crew.budgets.final.jobs
    search = replace(crew.final_search("team", problem), stop=(Jobs(count=jobs),))
    alone = {
        agent.name: replace(search, team=replace(search.team, agents=(agent,)))
        for agent in DEFAULT_AGENTS
    }
    chain = replace(
        search,
        team=replace(search.team, constructors=(Chain(),), population=1),
        stop=(Jobs(count=1),),
        job_work=jobs * search.job_work,
    )
    return {"team": search, **alone, "one chain": chain}
