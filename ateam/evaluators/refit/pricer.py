"""A walk's state when every move means a fit: few moves, well chosen and cheaply refused."""

from collections.abc import Iterable, Iterator
from math import inf, sqrt
from typing import TYPE_CHECKING

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.evaluators.moves import Candidates, Change, Kind
from ateam.evaluators.objective import ONE, Objective
from ateam.evaluators.pricer import Pricer
from ateam.evaluators.refit.bundles import bundle_columns, bundle_rows
from ateam.evaluators.refit.examiner import FAILED, SCREENING_STEP, Marks
from ateam.memory.selection import Selection, Solution
from ateam.tables.encoded import EncodedTable

if TYPE_CHECKING:
    from ateam.evaluators.refit.evaluator import RefitEvaluator

TURNOVER = 4
"""A job's moves, were they all of the largest size, would replace the selection so many times."""
CURIOSITY = 0.5
"""A row that is answered rightly is suggested as if it bore this share of the mean loss."""
DOUBT = 0.5
"""By how many standard errors a move has to fail on part of the rows to be refused."""
MOVE_WORK = 25_000
HELD = 16
"""How many of the latest moves' marks are held, in case they are taken."""
SAMPLE = slice(None, None, SCREENING_STEP)


class RefitPricer(Pricer):
    """Never fits one selection twice, and bundles candidates into moves that suit the size."""

    def __init__(
        self,
        evaluator: "RefitEvaluator",
        objective: Objective,
        selection: Selection,
        rng: np.random.Generator,
    ) -> None:
        self._examiner = evaluator.examiner(objective)
        self._fits_a_job = evaluator.fits_a_job(objective)
        self._losses: dict[Selection, float] = {}
        self._held: dict[Selection, Marks] = {}
        self._refused: set[Selection] = set()
        self._columns = b""
        self._sample: EncodedTable | None = None
        super().__init__(evaluator, objective, selection, rng)

    def move_to(self, selection: Selection) -> None:
        marks = self._held.get(selection)
        if marks is None:
            self.work += self._examiner.work(len(selection.rows), selection.columns)
            marks = self._examiner.marks(selection)
        self._hold(selection, marks)
        self._examiner.remember(selection, marks)
        self.position.move_to(selection)
        self._marks, self.loss = marks, marks.loss
        if selection.columns.tobytes() != self._columns:
            self._columns = selection.columns.tobytes()
            self._view = self.objective.table.take_columns(selection.columns)
            self._sample = None

    def apply(self, change: Change, loss: float) -> None:
        self.move_to(self.position.after(change))

    def loss_of(self, selection: Selection, bar: float = inf) -> float:
        """Infinite, too, if part of the rows shows that the loss will hardly get under `bar`."""
        if selection in self._losses:
            return self._losses[selection]
        examiner, size = self._examiner, (len(selection.rows), selection.columns)
        same_columns = selection.columns.tobytes() == self._columns
        view = self._view if same_columns else self.objective.table.take_columns(selection.columns)
        self.work += 0 if same_columns else view.scaled.size
        if bar < inf and self.loss < inf and examiner.screens(selection):
            if selection in self._refused:
                return inf
            if same_columns and self._sample is None:
                self._sample = view.take(SAMPLE)
            sample = self._sample if same_columns and self._sample else view.take(SAMPLE)
            fitted = examiner.train(view, selection.rows)
            if self._looks_worse(examiner.mark(fitted, sample, SAMPLE), bar):
                self.work += examiner.work(*size, len(sample))
                self._refused.add(selection)
                return inf
            self.work += examiner.work(*size, len(sample) + len(view))
            marks = examiner.mark(fitted, view)
        else:
            self.work += examiner.work(*size)
            marks = examiner.examine(view, selection)
        self._hold(selection, marks)
        return marks.loss

    def row_losses(self) -> Floats:
        if self._marks is FAILED:
            return super().row_losses()
        return np.minimum(self._marks.costs / np.maximum(self._examiner.guide.weights, 1), 1)

    def batch_size(self, kind: Kind) -> int:
        moves = int(np.clip(self._fits_a_job // 16, 2, 16))
        return moves * (1 + self._largest_bundle(kind) // 3)

    def suggest_rows(self, count: int, pool: Ints) -> Ints:
        """Mostly rows that are answered wrongly though the teacher trusts them."""
        guide = self._examiner.guide
        self.work += 20_000 + 6 * len(pool)
        need = guide.weights * (CURIOSITY * min(self.loss, 1) + 1e-9)
        if self._marks is not FAILED:
            need += self._marks.costs
        chances = np.cumsum((need * guide.trust * ~self.position.row_kept)[pool])
        return self._with_drops(pool[chances.searchsorted(self.rng.random(count) * chances[-1])])

    def price(self, candidates: Candidates, work_left: int) -> Iterable[tuple[Change, float]]:
        """Leaves out moves that a part of the rows shows to be dearer than an earlier one."""
        priced, least = [], inf
        for _, change in self._changes(candidates, self.work + work_left):
            priced.append((change, self._loss_within(change, least)))
            least = min(least, self.delta(*priced[-1]))
        return self.cheapest_first(priced)

    def sweep(self, candidates: Candidates, slack: Floats, work_left: int) -> Solution:
        """Also takes a move that changes nothing, since counted errors have wide plateaus."""
        best = Solution(self.position.selection, self.cost)
        for at, change in self._changes(candidates, self.work + work_left):
            loss = self._loss_within(change, slack[at])
            if loss < inf and self.delta(change, loss) <= slack[at]:
                self.apply(change, loss)
                if self.cost < best.cost:
                    best = Solution(self.position.selection, self.cost)
        return best

    def _loss_within(self, change: Change, delta: float) -> float:
        bar = delta - self.delta(change, 0.0) if self.loss < inf else inf
        return self.loss_of(self.position.after(change), bar)

    def _looks_worse(self, sampled: Marks, bar: float) -> bool:
        if sampled is FAILED:
            return True
        changes = (sampled.costs - self._marks.costs[SAMPLE]) * (SCREENING_STEP / ONE)
        return bool(self.loss + changes.sum() - DOUBT * sqrt(np.square(changes).sum()) > bar)

    def _hold(self, selection: Selection, marks: Marks) -> None:
        self._losses[selection], self._held[selection] = marks.loss, marks
        if len(self._held) > HELD:
            del self._held[next(iter(self._held))]

    def _largest_bundle(self, kind: Kind) -> int:
        """One row among many changes little, which is no use if few fits can be afforded."""
        size = self.position.n_rows if kind == "rows" else self.position.n_columns
        return int(np.clip(TURNOVER * size // self._fits_a_job, 1, max(size // 5, 1)))

    def _changes(self, candidates: Candidates, work_limit: int) -> Iterator[tuple[int, Change]]:
        """Allowed changes for the state of the moment, each with its first candidate's place."""
        position, items, at = self.position, candidates.items, 0
        if candidates.kind == "columns" and len(items) and (idle := self._drop_idle(candidates)):
            yield 0, idle
        bundle = bundle_rows if candidates.kind == "rows" else bundle_columns
        largest = self._largest_bundle(candidates.kind)
        while at < len(items) and self.work < work_limit:
            size = int((largest + 1) ** self.rng.random()) if largest > 1 else 1
            self.work += MOVE_WORK if size == 1 else 4 * MOVE_WORK
            change = None
            if size > 1:
                part = candidates._replace(items=items[at : at + size])
                change = bundle(position, part, self._examiner.guide, self.rng)
            if change := change or position.random_change(int(items[at]), candidates, self.rng):
                yield at, change
            at += size

    def _drop_idle(self, candidates: Candidates) -> Change | None:
        """Drop all the columns that the classifier does not use."""
        if (used := self._marks.used_columns) is None:
            return None
        needed = np.unique(self.position.selection.columns[used if len(used) else [0]])
        idle = np.setdiff1d(self.position.replaceable(0, candidates), needed, True)
        return Change(drop_columns=tuple(idle.tolist())) if len(idle) else None
