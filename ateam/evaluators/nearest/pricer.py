"""Prices a walk's moves for 1-NN, through the kernels."""

from collections.abc import Iterable, Iterator

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.evaluators.moves import Candidates, Change, Kind
from ateam.evaluators.nearest import neighbours, row_moves
from ateam.evaluators.nearest.leads import Leads
from ateam.evaluators.nearest.row_moves import NO_ROW
from ateam.evaluators.nearest.scoring import (
    NO_FLIPS,
    flip_losses,
    numbers_first,
    scoring_arrays,
    tilt_for,
)
from ateam.evaluators.nearest.state import (
    BLOCK,
    LOSS,
    N_COLUMNS,
    N_KEPT,
    TOTAL_LOSS,
    WORK,
    Rules,
    State,
)
from ateam.evaluators.nearest.work import flip_work, pass_work
from ateam.evaluators.objective import HARD, ONE
from ateam.evaluators.pricer import Pricer
from ateam.memory.selection import Selection, Solution

BATCH_WORK = 400_000
"""Ticks for one kernel call: long enough that threads seldom wait for the GIL."""
LONG_TABLE = 1000
"""Rows. A job tries most of a shorter table anyway."""


class NearestPricer(Pricer):
    """Keeps each row's nearest kept rows, so that a move costs only what it touches."""

    _state: State

    def move_to(self, selection: Selection) -> None:
        if not self.position.n_rows:
            self._state = self._new_state()
            self._leads = Leads(self._state, self.rng)
        self.position.move_to(selection)
        rows, columns = selection.rows, selection.columns
        state = self._state = self._state._replace(
            tilt=float(tilt_for(self.objective, len(columns)))
        )
        state.kept[: len(rows)] = rows
        state.columns[: len(columns)] = numbers_first(columns, state.mismatch)
        state.totals[N_KEPT], state.totals[N_COLUMNS] = len(rows), len(columns)
        neighbours.rebuild(state)
        self.work += 40_000
        self._settle()

    def loss_after(self, change: Change) -> float:
        joiners, leavers, state = change.add_rows, change.drop_rows, self._state
        if change.add_columns or change.drop_columns or len(joiners) > 1 or len(leavers) > 1:
            return super().loss_after(change)
        added, further = 0, state.drop_cost
        if joiners:
            added, further = row_moves.price_entry(state, joiners[0])[0], state.swap_cost
            self._settle()
        return self.loss + (added + (int(further[leavers[0]]) if leavers else 0)) / ONE

    def apply(self, change: Change, loss: float) -> None:
        n_changed = len(change.add_rows) + len(change.drop_rows)
        if change.add_columns or change.drop_columns or n_changed > 2 + self.position.n_rows // 4:
            self.move_to(self.position.after(change))
            return
        for row in change.add_rows:
            neighbours.add_row(self._state, row, neighbours.find_touched(self._state, row))
        for row in change.drop_rows:
            neighbours.drop_row(self._state, row)
        self.position.rows_changed(int(self._state.totals[N_KEPT]))
        self.work += 15_000
        self._settle()

    def row_losses(self) -> Floats:
        return np.asarray(self._state.losses[LOSS] / np.maximum(self._state.weights, 1))

    def batch_size(self, kind: Kind) -> int:
        table, position = self.objective.table, self.position
        if kind == "columns":
            return min(table.n_columns, max(64, 2 * position.n_columns))
        return max(16, BATCH_WORK // pass_work(len(table), position.n_rows, position.n_columns))

    def suggest_rows(self, count: int, pool: Ints) -> Ints:
        """Mostly leads, on a long table. A count of errors has no slope to give any."""
        if len(pool) < LONG_TABLE or self.objective.sharpness >= HARD:
            return super().suggest_rows(count, pool)
        leads = self._leads.take(self._state, 3 * count // 4)
        self._settle()
        if self.objective.barred is not None:
            leads = leads[~self.objective.barred[leads]]
        rows = np.concatenate([leads, super().suggest_rows(count - len(leads), pool)])
        return self.rng.permutation(rows)

    def price(self, candidates: Candidates, work_left: int) -> Iterable[tuple[Change, float]]:
        if candidates.kind == "columns":
            return self._price_columns(candidates)
        moves = np.empty((len(candidates.items), 3), np.int64)
        rules, items = self._rules(candidates), np.array(candidates.items, np.int64)
        moves = moves[: row_moves.price_rows(self._state, rules, items, work_left, moves)]
        self.work += 20_000
        self._settle()
        return _row_changes(moves[np.argsort(moves[:, 2], kind="stable")], self.loss, rules)

    def sweep(self, candidates: Candidates, slack: Floats, work_left: int) -> Solution:
        if candidates.kind == "columns":
            return self._sweep_columns(candidates, slack)
        state, items = self._state, np.array(candidates.items, np.int64)
        columns, best_rows = self.position.column_kept.nonzero()[0], np.empty_like(state.kept)
        rules = self._rules(candidates)
        size, loss = row_moves.sweep_rows(state, rules, items, slack, work_left, best_rows)
        self.position.rows_changed(int(state.totals[N_KEPT]))
        self.work += 20_000
        self._settle()
        if not size:
            return Solution(self.position.selection, self.cost)
        cost = loss / ONE + self.objective.price(size, len(columns))
        return Solution(Selection(best_rows[:size], columns), cost)

    def _sweep_columns(self, candidates: Candidates, slack: Floats) -> Solution:
        """Columns are priced together, and any one taken outdates the rest: take the best."""
        for change, loss in self._price_columns(candidates)[:1]:
            if self.delta(change, loss) < slack[0]:
                self.apply(change, loss)
        return Solution(self.position.selection, self.cost)

    def _price_columns(self, candidates: Candidates) -> list[tuple[Change, float]]:
        """Every flip; swaps for the cheapest drop; and the paying flips in bundles."""
        position, objective = self.position, self.objective
        columns, items = position.selection.columns, np.unique(candidates.items).astype(np.int64)
        if not len(items):
            return []
        leaving = position.replaceable(0, candidates)
        joining = items[~position.column_kept[items]]
        drops = np.intersect1d(items, leaving, True) if len(columns) > 1 else NO_FLIPS
        adds = joining if len(columns) < objective.max_columns else NO_FLIPS
        losses = self._flip(columns, np.concatenate([drops, adds]))
        changes = [Change(drop_columns=(column,)) for column in drops.tolist()]
        changes += [Change(add_columns=(column,)) for column in adds.tolist()]
        priced = self.cheapest_first(zip(changes, losses, strict=True))
        priced += self._bundles([pair[0] for pair in priced if self.delta(*pair) < 0])
        if len(leaving) and len(joining):
            cheapest = drops[np.argmin(losses[: len(drops)])] if len(drops) else leaving[0]
            leaver = int(self.rng.choice(leaving) if self.rng.random() < 0.5 else cheapest)
            swaps = [Change((), (), (column,), (leaver,)) for column in joining.tolist()]
            priced += zip(swaps, self._flip(columns[columns != leaver], joining), strict=True)
        self.work += 100_000 + 4_000 * len(priced)
        return self.cheapest_first(priced)

    def _bundles(self, paying: list[Change]) -> list[tuple[Change, float]]:
        """On a wide table, one flip at a time is too slow."""
        table, priced = self.objective.table, []
        groups = [paying[:size] for size in {len(paying) // 8, len(paying) // 2} - {0, 1}]
        if table.n_columns > len(table):  # chance then brings in many columns that can all go
            groups.append([flip for flip in paying if flip.drop_columns])
        for flips in groups:
            adds = tuple(column for flip in flips for column in flip.add_columns)
            drops = tuple(column for flip in flips for column in flip.drop_columns)
            if len(flips) > 1 and self.position.allows(bundle := Change((), (), adds, drops)):
                priced.append((bundle, self.loss_after(bundle)))
        return priced

    def _flip(self, columns: Ints, flips: Ints) -> list[float]:
        rows = self.position.selection.rows
        self.work += flip_work(self.objective, len(rows), len(columns), len(flips))
        losses: list[float] = flip_losses(self.objective, rows, columns, flips)[:-1].tolist()
        return losses

    def _settle(self) -> None:
        """Read back what a kernel changed."""
        totals = self._state.totals
        self.loss = int(totals[TOTAL_LOSS]) / ONE
        self.work += int(totals[WORK])
        totals[WORK] = 0

    def _rules(self, candidates: Candidates) -> Rules:
        objective = self.objective
        frozen = np.full(len(objective.table), objective.fixed_rows is not None)
        if objective.barred is not None:
            frozen |= objective.barred
        if candidates.tabu:
            frozen[list(candidates.tabu)] = True
        return Rules(
            max_rows=int(objective.max_rows),
            row_price=round(objective.row_price * ONE),
            class_minimums=objective.class_minimums,
            clusters=objective.clusters,
            frozen=frozen,
            within_clusters=candidates.within_clusters or objective.one_per_cluster,
            swaps_only=objective.one_per_cluster,
        )

    def _new_state(self) -> State:
        n_rows, n_columns = len(self.objective.table), self.objective.table.n_columns
        flags = np.zeros(-(-n_rows // 8) * 8, np.uint8)
        # Unsigned indices spare the kernels a test for negative ones.
        return State(
            *scoring_arrays(self.objective),
            tilt=0.0,
            columns=np.empty(n_columns, np.int64),
            kept=np.empty(n_rows, np.uint32),
            row_kept=self.position.row_kept,
            class_counts=self.position.class_counts,
            totals=np.zeros(4, np.int64),
            near=np.empty((4, n_rows), np.int32),
            holder=np.empty((4, n_rows), np.uint32),
            losses=np.empty((3, n_rows), np.int64),
            drop_cost=np.empty(n_rows, np.int64),
            measured=np.empty(n_rows, np.int32),
            flags=flags,
            flag_words=flags.view(np.uint64),
            touched=np.empty(len(flags) + 1, np.uint32),
            swap_cost=np.zeros(n_rows, np.int64),
            block=np.empty((n_columns, BLOCK), np.int16),
            block_near=np.empty((10, BLOCK), np.int32),
            measured_block=np.empty(BLOCK, np.int32),
        )


def _row_changes(moves: Ints, loss: float, rules: Rules) -> Iterator[tuple[Change, float]]:
    for move in moves:
        joiner, leaver, delta = move.tolist()
        change = Change(
            add_rows=() if joiner == NO_ROW else (joiner,),
            drop_rows=() if leaver == NO_ROW else (leaver,),
        )
        grown = len(change.add_rows) - len(change.drop_rows)
        yield change, loss + (delta - grown * rules.row_price) / ONE
