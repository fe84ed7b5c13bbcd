"""The contract of an evaluator, and of its pricer."""

from functools import partial
from itertools import pairwise
from math import inf
from numbers import Real

import numpy as np

from ateam.evaluators.base import Evaluator
from ateam.evaluators.moves import Kind, Move
from ateam.evaluators.objective import Objective
from ateam.evaluators.position import Position
from ateam.evaluators.walk import Walk
from ateam.memory.selection import Selection, Solution
from ateam.plugins import resolve
from ateam.reduction.crew import EVALUATORS
from ateam.settings import Spec
from ateam.testing.cases import objectives, random_selection
from ateam.testing.contract import (
    ConformanceError,
    cost_from_scratch,
    examine,
    require,
    same_cost,
)

KINDS: tuple[Kind, ...] = ("rows", "columns", "rows")


def check_evaluator(evaluator: Spec, seconds: float = 120) -> None:
    """Raise a ConformanceError that says what to mend, unless the evaluator keeps its contract.

    `evaluator` is given as in the settings. It is led on random walks under every kind of limit,
    and gets `seconds` for the three walks of one case.
    """
    evaluator = resolve(evaluator, EVALUATORS, "loss", "evaluator")
    for case, objective in objectives().items():
        examine(evaluator, case, objective, partial(_trial, evaluator, objective), seconds)
    objective = next(iter(objectives().values()))
    rng = np.random.default_rng(0)
    if all(evaluator.loss(objective, random_selection(objective, rng)) == inf for _ in range(5)):
        raise ConformanceError(f"{evaluator.name} scores no selection: every loss is infinite.")


def _trial(evaluator: Evaluator, objective: Objective, seed: int) -> object:
    rng = np.random.default_rng(seed)
    start = random_selection(objective, rng)
    _check_answers(evaluator, objective, start)
    suggested = evaluator.starts(objective, rng)
    require(
        suggested is None or objective.allows(suggested),
        "`starts` gave a selection that breaks a limit. Return `objective.repair(rows, columns, "
        "rng)`.",
    )
    tour = _Tour(evaluator, Walk(evaluator, objective, start, rng, budget=2**60))
    for kind in KINDS:
        tour.try_moves(kind)
        tour.price(kind)
        tour.sweep(kind)
    tour.jump()
    return suggested, tour.passed, tour.walk.work


def _check_answers(evaluator: Evaluator, objective: Objective, selection: Selection) -> None:
    loss = evaluator.loss(objective, selection)
    require(
        isinstance(loss, Real) and (0 <= loss <= 1 + 1e-9 or loss == inf),
        f"`loss` gave {loss!r}. It has to be a number from 0 to 1, lower for a better selection, "
        "or infinite for one that cannot be scored.",
    )
    require(
        evaluator.loss(objective, selection) == loss,
        "`loss` gave two answers for one selection. Give whatever it draws a fixed seed.",
    )
    works = evaluator.loss_work(objective, selection), evaluator.job_work(objective)
    require(
        min(works) > 0,
        "`loss_work` and `job_work` have to be above 0: about the nanoseconds that they take.",
    )


class _Tour:
    """Makes each of a walk's calls, and compares what the pricer says with `loss`."""

    def __init__(self, evaluator: Evaluator, walk: Walk) -> None:
        self.evaluator, self.walk, self.objective = evaluator, walk, walk.objective
        self.passed: list[Solution] = []
        self._arrived("move_to")

    def try_moves(self, kind: Kind) -> None:
        walk, table = self.walk, self.objective.table
        for n_added, n_dropped in ((0, 1), (1, 0), (1, 1), (2, 2)):
            kept, total = (
                (walk.rows, len(table)) if kind == "rows" else (walk.columns, table.n_columns)
            )
            added = walk.rng.permutation(np.setdiff1d(np.arange(total), kept))[:n_added]
            dropped = walk.rng.permutation(kept)[:n_dropped]
            move = walk.try_move(**{f"add_{kind}": added, f"drop_{kind}": dropped})
            if move.delta < inf:
                self._take(move, [move], "loss_after")

    def price(self, kind: Kind) -> None:
        walk = self.walk
        tabu = (walk.rows if kind == "rows" else walk.columns)[:1].tolist()
        moves = list(walk.price(walk.propose(kind, 4, tabu=tabu)))
        require(
            all(first.delta <= second.delta + 1e-9 for first, second in pairwise(moves)),
            "Its pricer's `price` has to give the cheapest move first: see `cheapest_first`.",
        )
        require(
            all(tabu[0] not in getattr(move, kind) for move in moves),
            "Its pricer's `price` moves something that is in `candidates.tabu`.",
        )
        if moves:
            self._take(moves[0], moves, "price")

    def sweep(self, kind: Kind) -> None:
        self.walk.sweep(self.walk.propose(kind, 4), temperature=0.02)
        self._arrived("sweep")

    def jump(self) -> None:
        self.walk.jump(random_selection(self.objective, self.walk.rng))
        self._arrived("move_to")
        losses = np.asarray(self.walk.row_losses())
        require(
            losses.shape == (len(self.objective.table),)
            and np.all((losses >= 0) & (losses <= 1 + 1e-9)),
            "Its pricer's `row_losses` has to give each row of the table a number from 0 to 1.",
        )

    def _take(self, chosen: Move, moves: list[Move], method: str) -> None:
        position = Position(self.objective)
        position.move_to(self.walk.selection)
        for move in moves:
            require(
                position.allows(move.change),
                f"Its pricer's `{method}` offers {move.change}, which breaks a limit. Ask "
                "`position.allows` first.",
            )
            loss = self.evaluator.loss(self.objective, position.after(move.change))
            require(
                same_cost(move.loss, loss),
                f"Its pricer's `{method}` says that {move.change} leads to a loss of "
                f"{move.loss:.6g}, but `loss` gives {loss:.6g} from scratch.",
            )
        self.walk.take(chosen)
        require(
            self.walk.selection == position.after(chosen.change),
            "Its pricer's `apply` does not make the change in `position`.",
        )
        self._arrived("apply")

    def _arrived(self, method: str) -> None:
        walk = self.walk
        self.passed.append(Solution(walk.selection, walk.cost))
        for selection, cost in dict.fromkeys([self.passed[-1], walk.best]):
            require(
                self.objective.allows(selection),
                f"Its pricer's `{method}` leads to a selection that breaks a limit.",
            )
            true = cost_from_scratch(self.evaluator, self.objective, selection)
            require(
                same_cost(cost, true),
                f"After its pricer's `{method}` the cost is {cost:.6g}, but from scratch it is "
                f"{true:.6g}.",
            )
