"""The agent's side of a job: try moves, take them, and stop when the budget is spent."""

from collections.abc import Iterable, Iterator
from math import inf
from operator import index

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.evaluators.base import Evaluator
from ateam.evaluators.moves import Candidates, Change, Kind, Move
from ateam.evaluators.objective import Objective
from ateam.evaluators.relevance import favouring_the_first
from ateam.memory.selection import Selection, Solution

CALL_WORK = 8_000
"""Ticks that any call costs, so that even an agent that only tries the impossible ends."""


class BudgetSpent(BaseException):
    """Ends a job. It is no Exception, so that an agent's `except Exception` lets it pass."""


class Walk:
    """One job's path from selection to selection. It remembers the best that it passed."""

    def __init__(
        self,
        evaluator: Evaluator,
        objective: Objective,
        start: Selection,
        rng: np.random.Generator,
        budget: int,
        mate: Selection | None = None,
        stage: float = 0.0,
    ) -> None:
        self.objective = objective
        self.rng = rng
        """The only source of chance that keeps a run repeatable."""
        self.mate = mate or start
        """A second selection from the population, to recombine with."""
        self.stage = stage
        """How far the whole search has come, from 0 to 1."""
        self._budget = budget
        self._pricer = evaluator.pricer(objective, self._checked(start), rng)
        self._outer: Walk | None = None
        self._state = object()
        self.best = Solution(start, self.cost)

    @property
    def selection(self) -> Selection:
        return self._pricer.position.selection

    @property
    def rows(self) -> Ints:
        """The kept rows, as ascending positions in `objective.table`."""
        return self.selection.rows

    @property
    def columns(self) -> Ints:
        return self.selection.columns

    @property
    def cost(self) -> float:
        return self._pricer.cost

    @property
    def work(self) -> int:
        """Ticks spent so far."""
        return self._pricer.work

    @property
    def progress(self) -> float:
        """The share of the budget that is spent."""
        return min(self.work / self._budget, 1.0)

    def row_losses(self) -> Floats:
        """How badly each row of the table is classified now, from 0 to 1."""
        self._charge()
        return self._pricer.row_losses()

    def try_move(
        self,
        add_rows: Iterable[int] = (),
        drop_rows: Iterable[int] = (),
        add_columns: Iterable[int] = (),
        drop_columns: Iterable[int] = (),
    ) -> Move:
        """Price a change without making it."""
        self._charge()
        change = Change(
            tuple(map(index, add_rows)),
            tuple(map(index, drop_rows)),
            tuple(map(index, add_columns)),
            tuple(map(index, drop_columns)),
        )
        pricer = self._pricer
        loss = pricer.loss_after(change) if pricer.position.allows(change) else inf
        return Move(change, pricer.delta(change, loss), loss, self._state)

    def take(self, move: Move) -> None:
        """Make a move that was priced for the present state."""
        if move.state is not self._state:
            raise ValueError("This move was priced for another state of the walk: try it again.")
        if move.delta == inf:
            raise ValueError("This move breaks a limit, so its delta is infinite.")
        self._pricer.apply(move.change, move.loss)
        self._arrive()

    def jump(self, selection: Selection) -> None:
        """Go to any selection that keeps the limits, such as one from `objective.repair`."""
        self._charge()
        if selection != self.selection:
            self._pricer.move_to(self._checked(selection))
            self._arrive()

    def propose(
        self,
        kind: Kind,
        count: int | None = None,
        *,
        among: Ints | None = None,
        tabu: Iterable[int] = (),
        within_clusters: bool = False,
    ) -> Candidates:
        """Random rows or columns to try: as many as suit the evaluator, unless `count` says.

        `among` narrows the draw, for instance to one cluster. Nothing in `tabu` is added or
        dropped. With `within_clusters`, a row replaces only a row of its own cluster.
        """
        self._charge()
        objective, pricer, banned = self.objective, self._pricer, frozenset(tabu)
        count = pricer.batch_size(kind) if count is None else count
        if kind not in objective.searches:
            items: Ints = np.empty(0, np.int64)
        elif among is not None:
            items = self.rng.permutation(np.asarray(among, np.int64))[:count]
        elif kind == "rows":
            items = pricer.suggest_rows(count, objective.candidates)
        else:
            items = self._suggest_columns(count)
        if banned:
            items = np.array([item for item in items.tolist() if item not in banned], np.int64)
        return Candidates(kind, items, banned, within_clusters)

    def price(self, candidates: Candidates) -> Iterator[Move]:
        """Moves for as many candidates as the budget affords, cheapest first."""
        self._charge()
        pricer, state = self._pricer, self._state
        priced = pricer.price(self._in_range(candidates), self._budget - self.work)
        cost, n_rows, n_columns = self.cost, pricer.position.n_rows, pricer.position.n_columns

        def as_move(change: Change, loss: float) -> Move:
            rows = n_rows + len(change.add_rows) - len(change.drop_rows)
            columns = n_columns + len(change.add_columns) - len(change.drop_columns)
            return Move(change, loss + self.objective.price(rows, columns) - cost, loss, state)

        return (as_move(change, loss) for change, loss in priced)

    def sweep(self, candidates: Candidates, temperature: float = 0.0) -> None:
        """Try the candidates in turn, and take each that lowers the cost.

        Above zero `temperature`, also take one that raises it, by Metropolis's rule.
        """
        self._charge()
        count = len(self._in_range(candidates).items)
        slack = self.rng.exponential(temperature, count) if temperature else np.zeros(count)
        passed = self._pricer.sweep(candidates, slack, self._budget - self.work)
        self._state = object()
        if passed.cost < self.best.cost:
            self.best = passed

    def detour(self, objective: Objective, start: Selection | None = None) -> "Walk":
        """A second walk under a changed objective, which spends from this one's budget.

        Nothing found there counts until this walk jumps to it.
        """
        self._charge()
        evaluator, start = self._pricer.evaluator, start or self.selection
        inner = Walk(evaluator, objective, start, self.rng, self._budget, self.mate, self.stage)
        inner._outer = self
        inner._pricer.work += self.work
        inner._charge()
        return inner

    def _suggest_columns(self, count: int) -> Ints:
        """Kept columns get up to half the places, however few they are; the rest favour the
        well ranked, or on a wide table the few that matter would hardly ever be tried."""
        order = favouring_the_first(self.objective.ranked_columns, self.rng)
        kept = self._pricer.position.column_kept[order]
        n_kept = max((count + self.rng.integers(2)) // 2, count - np.count_nonzero(~kept))
        leaving = self.rng.permutation(order[kept])[:n_kept]
        return self.rng.permutation(np.concatenate([leaving, order[~kept]])[:count])

    def _in_range(self, candidates: Candidates) -> Candidates:
        """Kernels check no bounds, so this does."""
        table, items = self.objective.table, candidates.items
        size = len(table) if candidates.kind == "rows" else table.n_columns
        if len(items) and not 0 <= items.min() <= items.max() < size:
            raise IndexError(f"A candidate is out of range: there are {size} {candidates.kind}.")
        return candidates

    def _checked(self, selection: Selection) -> Selection:
        if not self.objective.allows(selection):
            raise ValueError("This selection breaks a limit: mend it with `objective.repair`.")
        return selection

    def _arrive(self) -> None:
        self._state = object()
        if self.cost < self.best.cost:
            self.best = Solution(self.selection, self.cost)

    def _charge(self) -> None:
        self._pricer.work += CALL_WORK
        outer = self._outer
        while outer:
            outer._pricer.work = max(outer.work, self.work)
            outer = outer._outer
        if self._pricer.work >= self._budget:
            raise BudgetSpent
