"""First selections. With few fits to spend, a good start is most of the search."""

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.evaluators.objective import Objective, ranks_within
from ateam.evaluators.refit.examiner import FAILED, Examiner
from ateam.evaluators.refit.guide import weighted_order
from ateam.memory.selection import Selection


class Starts:
    """Tries a few recipes for rows, and then for columns, and gives the cheapest result."""

    def __init__(self, examiner: Examiner, objective: Objective, rng: np.random.Generator) -> None:
        self._examiner, self._objective, self._rng = examiner, objective, rng
        self._guide = examiner.guide
        self._ranked = np.argsort(-self._guide.importances, kind="stable")

    def best(self, n_fits: int) -> Selection:
        guide, rng, objective = self._guide, self._rng, self._objective
        everything = self._ranked
        plain = self.drawn(np.ones(len(guide.trust)))
        tried = [objective.repair(plain, everything, rng)]
        clean = self.drawn(guide.trust**2)
        shares = np.cumsum(guide.importances[self._ranked])
        for share in [1.0, *rng.uniform(0.5, 1, min(max(n_fits // 8, 1), 6))]:
            count = len(shares) if share == 1 else shares.searchsorted(share * shares[-1]) + 1
            tried.append(objective.repair(clean, everything[:count], rng))
        columns = min(tried[1:], key=self._cost).columns
        rounds = min(max(n_fits // 4, 2), 12)
        tried.append(self.windowed(guide.trust**2, columns, rounds))
        return min(tried, key=self._cost)

    def drawn(self, appeal: Floats) -> Ints:
        """Rows drawn by appeal, in an order whose every beginning holds each class's share."""
        objective = self._objective
        rows = objective.candidates[weighted_order(appeal[objective.candidates], self._rng)]
        labels = objective.table.labels[rows]
        places = (ranks_within(labels) + 0.5) / (self._guide.class_shares[labels] + 1e-12)
        return rows[np.argsort(places, kind="stable")]

    def windowed(self, appeal: Floats, columns: Ints, rounds: int) -> Selection:
        """Start with half the rows and add misclassified ones (windowing: Quinlan, 1986)."""
        objective, rng = self._objective, self._rng
        selection = objective.repair(self.drawn(appeal)[: objective.max_rows // 2], columns, rng)
        for left in range(rounds, 0, -1):
            marks = self._examiner.marks(selection)
            if marks is FAILED:
                break
            need = appeal * (marks.costs + 1e-3 * self._guide.weights)
            others = np.setdiff1d(objective.candidates, selection.rows, True)
            count = (objective.max_rows - len(selection.rows)) // left
            joining = others[weighted_order(need[others], rng)[:count]]
            selection = objective.repair(np.r_[selection.rows, joining], columns, rng)
        return selection

    def _cost(self, selection: Selection) -> float:
        price = self._objective.price(len(selection.rows), len(selection.columns))
        return self._examiner.marks(selection).loss + price
