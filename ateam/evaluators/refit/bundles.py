"""Several candidates as one change."""

import numpy as np

from ateam.arrays import Ints
from ateam.evaluators.moves import Candidates, Change
from ateam.evaluators.position import Position
from ateam.evaluators.refit.guide import Guide, weighted_order


def bundle_rows(
    position: Position, candidates: Candidates, guide: Guide, rng: np.random.Generator
) -> Change | None:
    """Drop the kept candidates and add the others, in place of distrusted rows if need be."""
    objective, items = position.objective, np.unique(candidates.items)
    is_kept = position.row_kept[items]
    joining, leaving = items[~is_kept], items[is_kept]
    if candidates.within_clusters or objective.one_per_cluster:
        swaps = {}
        for row in joining.tolist():
            if len(mates := position.replaceable(row, candidates)):
                swaps[int(mates[rng.integers(len(mates))])] = row
        return _allowed(position, Change(tuple(swaps.values()), tuple(swaps)))
    excess = position.n_rows + len(joining) - len(leaving) - objective.max_rows
    if excess > 0:
        others = np.setdiff1d(position.selection.rows, [*leaving, *candidates.tabu], True)
        order = weighted_order(1.2 - guide.trust[others], rng)
        leaving = np.concatenate([leaving, others[order[:excess]]])
    return _allowed(position, Change(_listed(joining), _listed(leaving)))


def bundle_columns(
    position: Position, candidates: Candidates, guide: Guide, rng: np.random.Generator
) -> Change | None:
    """Drop the less important of the kept candidates, or add the more important of the others."""
    items = np.unique(candidates.items)
    items = items[np.argsort(guide.importances[items], kind="stable")]
    if position.column_kept[candidates.items[0]]:
        leaving = items[np.isin(items, position.replaceable(0, candidates))]
        return _allowed(position, Change(drop_columns=_listed(leaving[: len(leaving) * 2 // 3])))
    joining = items[~position.column_kept[items]]
    return _allowed(position, Change(add_columns=_listed(joining[len(joining) // 3 :])))


def _listed(items: Ints) -> tuple[int, ...]:
    return tuple(items.tolist())


def _allowed(position: Position, change: Change) -> Change | None:
    return change if any(change) and position.allows(change) else None
