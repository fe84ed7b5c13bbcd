"""The parts that the settings name, and the searches that they make."""

from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

import numpy as np

from ateam.agents.annealing import Annealing
from ateam.agents.catalogue import AGENTS, CONSTRUCTORS, DEFAULT_AGENTS, DEFAULT_CONSTRUCTORS
from ateam.agents.constructors import GuidedStart, respread
from ateam.agents.recombine import Recombine
from ateam.classifiers import classifier_from
from ateam.evaluators.base import Evaluator
from ateam.evaluators.nearest.evaluator import NearestEvaluator
from ateam.evaluators.objective import Objective
from ateam.evaluators.refit.evaluator import RefitEvaluator
from ateam.memory.policies import PICK_POLICIES, REPLACE_POLICIES
from ateam.memory.selection import Selection
from ateam.metrics import OWN_METRICS, check_metric
from ateam.plugins import by_name, resolve, split_spec
from ateam.reduction.effort import BUDGETS, Budget
from ateam.reduction.training import Problem
from ateam.settings import Settings
from ateam.team.search import Search, Team
from ateam.team.stopping import STOP_RULES, Jobs, Stagnation, StopRule

EVALUATORS: dict[str, type[Evaluator]] = by_name(NearestEvaluator, RefitEvaluator)


class Crew:
    """Building one checks every part that the settings name, before any work is done."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings = settings.but(metric=check_metric(settings.metric))
        self.classifier = classifier_from(settings.classifier)
        self.classifier.check()
        self.evaluator = self._evaluator()
        self.budgets = BUDGETS[settings.effort]
        self.scalings = (settings.scaling,) if settings.scaling else self.classifier.scalings
        agents = [resolve(each, AGENTS, "improve", "agent") for each in settings.agents or ()]
        constructors = [
            resolve(each, CONSTRUCTORS, "build", "constructor")
            for each in settings.constructors or ()
        ]
        if isinstance(self.evaluator, RefitEvaluator):
            # Fits are too dear to mend a random start, or to spend on detours.
            agents = agents or [Annealing(), Recombine()]
            constructors = constructors or [GuidedStart()]
        self.team = Team(
            agents=tuple(agents) or DEFAULT_AGENTS,
            constructors=tuple(constructors) or DEFAULT_CONSTRUCTORS,
            population=settings.population or self.budgets.final.population,
            window=settings.window,
            islands=settings.islands,
            pick=resolve(settings.pick, PICK_POLICIES, "pick", "pick policy"),
            replace=resolve(settings.replace, REPLACE_POLICIES, "replace", "replace policy"),
            in_order=settings.order == "numbered",
        )
        self.stop: tuple[StopRule, ...] = tuple(
            resolve(each, STOP_RULES, "progress", "stop rule") for each in settings.stop or ()
        )

    def short_search(
        self,
        name: str,
        problem: Problem,
        budget: Budget,
        inherited: Sequence[Selection] = (),
        seconds: float | None = None,
    ) -> Search:
        """A search that tries a scaling or a size. `inherited` selects from the training rows."""
        seed = self.settings.seed, crc32(name.encode())
        rng = np.random.default_rng(seed)
        jobs = self.affordable(budget.jobs, problem.objective)
        if jobs < budget.jobs:
            inherited = inherited[: jobs // 2]  # few jobs cannot grow them; fresh starts need room
        starts = [problem.inward(selection, rng) for selection in inherited]
        if self.classifier.is_nearest:
            starts = [respread(problem.objective, start, rng) for start in starts]
        return Search(
            name=name,
            objective=problem.objective,
            evaluator=self.evaluator,
            team=replace(self.team, population=budget.population, window=2, islands=1),
            stop=(Jobs(count=jobs),),
            job_work=round(budget.job_scale * self.evaluator.job_work(problem.objective)),
            seed=seed,
            inherited=tuple(starts),
            seconds=seconds,
        )

    def final_search(
        self,
        name: str,
        problem: Problem,
        inherited: Sequence[Selection] = (),
        seconds: float | None = None,
    ) -> Search:
        """The search whose best selection is the answer."""
        team, budget = self.team, self.budgets.final
        if self.classifier.is_nearest:
            budget = budget.covering(len(problem.rows))
        elif not self.stop:  # a user who counts the jobs gets jobs of the usual length
            budget = budget.without_short_jobs(self.evaluator.job_work(problem.objective))
        search = self.short_search(name, problem, budget, inherited[: team.population], seconds)
        jobs = team.islands * (budget.jobs + max(team.population - budget.population, 0))
        jobs = self.affordable(jobs, problem.objective)
        stop = self.stop or (Jobs(count=jobs), Stagnation(jobs=max(jobs // 2, 20)))
        return replace(search, team=team, stop=stop)

    def affordable(self, jobs: int, objective: Objective) -> int:
        """So many jobs, or fewer if they are slow."""
        return max(round(jobs * self.evaluator.job_share(objective)), 1)

    def _evaluator(self) -> Evaluator:
        settings = self.settings
        incremental = self.classifier.is_nearest and settings.metric in OWN_METRICS
        part, fields = split_spec(settings.evaluator or ("nearest" if incremental else "refit"))
        if part == "refit":
            fields = {"classifier": self.classifier, "seed": settings.seed, **fields}
        evaluator: Evaluator = resolve({"use": part, **fields}, EVALUATORS, "loss", "evaluator")
        return evaluator
