"""The whole procedure: pilots choose the scaling, the ladder the size, and the team searches."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from ateam.errors import InputError
from ateam.logs import log
from ateam.memory.frontier import Point, choose
from ateam.memory.selection import Selection
from ateam.reduction.crew import Crew
from ateam.reduction.ladder import HIGHEST_RUNG, Ladder
from ateam.reduction.model import Model
from ateam.reduction.splits import sample
from ateam.reduction.training import Problem, Training
from ateam.settings import Scaling
from ateam.team.runtime import Runtime
from ateam.team.search import Outcome, Search, Step

Progress = Callable[[str, float], None]
"""Is told what is being done, and roughly how far the whole has come, from 0 to 1."""

PILOTS_END, LADDER_END = 0.1, 0.6
"""Shares of the time allowed, and of the progress bar."""


@dataclass(frozen=True)
class Reduction:
    """A selection's model, and how it was found."""

    model: Model
    frontier: tuple[tuple[Point, Model], ...] = ()
    """Smallest first, and the full table last; empty if the settings left no size to choose."""
    limit: int | None = None
    """The row limit searched under; None if the full table was chosen."""
    steps: tuple[Step, ...] = ()
    """The jobs of the final search."""
    other_steps: tuple[Step, ...] = ()
    """The jobs of the pilots and the ladder."""
    finished: bool = True


class Reducer:
    """Runs the procedure once. If it is cut short, `best_so_far` gives what there is."""

    def __init__(
        self,
        training: Training,
        crew: Crew,
        runtime: Runtime,
        name: str = "",
        seconds: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.training, self.crew, self.runtime = training, crew, runtime
        self._name, self._seconds, self._progress = name, seconds, progress
        self._began = time.monotonic()
        self._points: list[Point] = []
        self._other_steps: list[Step] = []
        self._leader: tuple[Problem, Outcome] | None = None

    def run(self) -> Reduction:
        training, crew, settings = self.training, self.crew, self.crew.settings
        self._try_classifier()
        limit, ladder = training.limits.max_rows, None
        one_each = settings.clustering is not None and settings.one_per_cluster
        if limit is None and not one_each and settings.search != "columns":
            ladder = Ladder(training, crew)
            limit = training.pilot_limit
        limit = limit or len(training.table)
        scaling, inherited = self._pilots(limit)
        if ladder and ladder.splits:
            chosen = self._climb(ladder, scaling)
            if chosen.limit is None:
                return self._reduction(chosen.selection, chosen.scaling, None)
            limit = chosen.limit
            inherited = next(rung.selections for rung in ladder.rungs if rung.point is chosen)
        problem = training.problem(training.all_rows, scaling, limit, crew.budgets.final.rows)
        search = crew.final_search(f"{self._name}final", problem, inherited, self._left(1.0))
        start = LADDER_END if ladder else PILOTS_END
        (outcome,) = self._solve([(problem, search)], f"searching {limit} rows", start, 1.0, True)
        if outcome.solutions[0].cost == inf:
            raise InputError(
                f"The classifier {crew.classifier.name} cannot be fitted on any selection that "
                f"was tried of at most {limit} rows. Raise max_rows or min_per_class."
            )
        return self._reduction_from(problem, outcome)

    def best_so_far(self) -> Reduction | None:
        """The best that an unfinished run has found, if it has found anything."""
        if self._leader:
            return replace(self._reduction_from(*self._leader), finished=False)
        if not self._allowed_points():
            return None
        point = self._choice()
        return replace(self._reduction(point.selection, point.scaling, point.limit), finished=False)

    def _try_classifier(self) -> None:
        """A classifier that always fails is reported with its own error, and at once."""
        if not self.crew.classifier.is_nearest:
            rows = sample(self.training.table.labels, self.training.all_rows, 400).rows
            table = self.training.encoded(rows, self.crew.scalings[0])
            self.crew.classifier.fit(table).predict(table)

    def _pilots(self, limit: int) -> tuple[Scaling, list[Selection]]:
        """The scaling under which a short search gets furthest, and what that search found."""
        training, crew, budget = self.training, self.crew, self.crew.budgets.pilot
        if len(crew.scalings) == 1:
            return crew.scalings[0], []
        if crew.settings.clustering is None:  # more rows would take longer to say the same
            limit = min(limit, max(HIGHEST_RUNG, training.limits.min_rows))
        pairs = []
        for scaling in crew.scalings:
            problem = training.problem(training.all_rows, scaling, limit, budget.rows)
            name, seconds = f"{self._name}pilot {scaling}", self._left(PILOTS_END)
            pairs.append((problem, crew.short_search(name, problem, budget, (), seconds)))
        outcomes = self._solve(pairs, "choosing a scaling", 0, PILOTS_END)
        order = np.argsort([outcome.solutions[0].cost for outcome in outcomes], kind="stable")
        found = [pairs[at][0].outward(outcomes[at].solutions[0].selection) for at in order]
        scaling = pairs[order[0]][0].scaling
        log("scaling chosen", scaling=scaling)
        return scaling, found[:2]

    def _climb(self, ladder: Ladder, scaling: Scaling) -> Point:
        def solve(asked: Sequence[tuple[str, Problem, Sequence[Selection]]]) -> list[Selection]:
            budget, seconds = self.crew.budgets.validation, self._left(LADDER_END)
            pairs = [
                (problem, self.crew.short_search(self._name + name, problem, budget, old, seconds))
                for name, problem, old in asked
            ]
            # How many rungs there will be is not known, so each takes a share of what is left.
            start, end = (
                LADDER_END - (LADDER_END - PILOTS_END) * 0.8 ** (len(ladder.rungs) + step)
                for step in (0, 1)
            )
            doing = f"validating {pairs[0][0].objective.max_rows} rows"
            outcomes = self._solve(pairs, doing, start, end)
            return [
                problem.outward(outcome.solutions[0].selection)
                for (problem, _), outcome in zip(pairs, outcomes, strict=True)
            ]

        for point in ladder.climb(scaling, solve, self.runtime):
            self._points.append(point)
            if ladder.rungs:
                self._leader = None  # a validated point is worth more than a short search
            if ladder.rungs and self._left(LADDER_END) == 0:
                break
        chosen = self._choice()
        log("size chosen", limit=chosen.limit, score=round(chosen.score, 4))
        return chosen

    def _allowed_points(self) -> list[Point]:
        most = self.training.limits.max_columns
        return [point for point in self._points if len(point.selection.columns) <= most]

    def _choice(self) -> Point:
        return choose(self._allowed_points(), self.crew.settings.tolerance)

    def _left(self, share: float) -> float | None:
        """Seconds until this share of the time allowed has gone."""
        if self._seconds is None:
            return None
        return max(self._began + share * self._seconds - time.monotonic(), 0)

    def _solve(
        self,
        pairs: Sequence[tuple[Problem, Search]],
        doing: str,
        start: float,
        end: float,
        final: bool = False,
    ) -> list[Outcome]:
        problems = {search.name: problem for problem, search in pairs}
        reached = dict.fromkeys(problems, 0.0)

        def watch(search: Search, outcome: Outcome) -> None:
            usable = outcome.solutions and outcome.solutions[0].cost < inf
            if usable and (final or len(self._points) < 2):
                self._leader = problems[search.name], outcome
            if self._progress:
                reached[search.name] = outcome.progress
                self._progress(doing, start + (end - start) * sum(reached.values()) / len(pairs))

        outcomes = self.runtime.solve([search for _, search in pairs], watch)
        if not final:
            self._other_steps += [step for outcome in outcomes for step in outcome.steps]
        return outcomes

    def _reduction_from(self, problem: Problem, outcome: Outcome) -> Reduction:
        selection, settings = problem.outward(outcome.solutions[0].selection), self.crew.settings
        if settings.search == "columns" and settings.clustering is None:
            selection = Selection(self.training.all_rows, selection.columns)
        found = self._reduction(selection, problem.scaling, problem.objective.max_rows)
        return replace(found, steps=outcome.steps)

    def _reduction(self, selection: Selection, scaling: Scaling, limit: int | None) -> Reduction:
        training, classifier = self.training, self.crew.classifier
        model = Model.of(training, selection, scaling, classifier)
        frontier = [
            (replace(point, selection=selection), model)
            if point.limit == limit
            else (point, Model.of(training, point.selection, point.scaling, classifier))
            for point in self._points[1:] + self._points[:1]
        ]
        return Reduction(model, tuple(frontier), limit, other_steps=tuple(self._other_steps))
