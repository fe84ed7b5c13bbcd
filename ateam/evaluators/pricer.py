"""The evaluator's side of a walk: where it stands, and what each change would lose."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.evaluators.moves import Candidates, Change, Kind
from ateam.evaluators.objective import Objective
from ateam.evaluators.position import Position
from ateam.memory.selection import Selection, Solution

if TYPE_CHECKING:
    from ateam.evaluators.base import Evaluator

DROP_SHARE = 0.1
"""Of the rows suggested, those that are kept and might go."""


class Pricer:
    """Prices every change from scratch. A subclass overrides whatever it can do faster."""

    def __init__(
        self,
        evaluator: "Evaluator",
        objective: Objective,
        selection: Selection,
        rng: np.random.Generator,
    ) -> None:
        self.evaluator = evaluator
        self.objective = objective
        self.rng = rng
        self.work = 0
        """Ticks spent so far."""
        self.position = Position(objective)
        self.loss = inf
        self._deck: Ints = np.empty(0, np.int64)
        self.move_to(selection)

    @property
    def cost(self) -> float:
        return self.loss + self.objective.price(self.position.n_rows, self.position.n_columns)

    def delta(self, change: Change, loss: float) -> float:
        """The change in cost, if `change` leads to `loss`."""
        if loss == inf:
            return inf
        n_rows = self.position.n_rows + len(change.add_rows) - len(change.drop_rows)
        n_columns = self.position.n_columns + len(change.add_columns) - len(change.drop_columns)
        return loss + self.objective.price(n_rows, n_columns) - self.cost

    def loss_of(self, selection: Selection) -> float:
        """Any selection's loss."""
        self.work += self.evaluator.loss_work(self.objective, selection)
        return self.evaluator.loss(self.objective, selection)

    def move_to(self, selection: Selection) -> None:
        """Stand at another selection."""
        self.position.move_to(selection)
        self.loss = self.loss_of(selection)

    def loss_after(self, change: Change) -> float:
        """The loss that an allowed change leads to."""
        return self.loss_of(self.position.after(change))

    def apply(self, change: Change, loss: float) -> None:
        """Make a change whose loss is known."""
        self.position.apply(change)
        self.loss = loss

    def row_losses(self) -> Floats:
        """How badly each row is classified, from 0 to 1. All equal if that is not known."""
        return np.full(len(self.objective.table), min(self.loss, 1.0))

    def batch_size(self, kind: Kind) -> int:
        """How many candidates are worth pricing at once."""
        return 4

    def suggest_rows(self, count: int, pool: Ints) -> Ints:
        """Rows worth trying: `count` from `pool`, and kept ones that might go."""
        if len(self._deck) < count:
            # Dealt like cards, since draws with repeats would miss a third of the pool.
            packs = np.tile(pool, (-(-count // len(pool)), 1))
            self._deck = np.concatenate([self._deck, self.rng.permuted(packs, axis=1).ravel()])
        rows, self._deck = self._deck[:count], self._deck[count:]
        return self._with_drops(rows)

    def _with_drops(self, rows: Ints) -> Ints:
        """Put kept rows in the place of some of these."""
        kept = self.position.selection.rows
        dropping = np.flatnonzero(self.rng.random(len(rows)) < DROP_SHARE)
        rows[dropping] = kept[self.rng.integers(len(kept), size=len(dropping))]
        return rows

    def price(self, candidates: Candidates, work_left: int) -> Iterable[tuple[Change, float]]:
        """Allowed changes and their losses, cheapest first, for about `work_left` at most."""
        return self.cheapest_first(self._priced(candidates, self.work + work_left))

    def sweep(self, candidates: Candidates, slack: Floats, work_left: int) -> Solution:
        """Take in turn each candidate whose delta is below its slack. Returns the best passed."""
        best = Solution(self.position.selection, self.cost)
        priced = self._priced(candidates, self.work + work_left)
        for (change, loss), allowed in zip(priced, slack, strict=False):
            if self.delta(change, loss) < allowed:
                self.apply(change, loss)
                if self.cost < best.cost:
                    best = Solution(self.position.selection, self.cost)
        return best

    def cheapest_first(self, priced: Iterable[tuple[Change, float]]) -> list[tuple[Change, float]]:
        finite = [pair for pair in priced if pair[1] < inf]
        return sorted(finite, key=lambda pair: self.delta(*pair))

    def _priced(self, candidates: Candidates, work_limit: int) -> Iterator[tuple[Change, float]]:
        for item in candidates.items.tolist():
            if self.work >= work_limit:
                return
            if change := self.position.random_change(item, candidates, self.rng):
                yield change, self.loss_after(change)
