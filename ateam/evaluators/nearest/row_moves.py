"""Kernels that price and make row moves.

One pass over the table prices adding a candidate and swapping it for every kept row at once,
as FasterPAM does for medoids (Schubert and Rousseeuw, 2021).
"""

from ateam.arrays import Floats, Ints
from ateam.compiling import lean_kernel
from ateam.distances import FAR
from ateam.evaluators.nearest.neighbours import add_row, drop_row, find_touched
from ateam.evaluators.nearest.state import (
    LOSS,
    N_KEPT,
    NEAREST_OTHER,
    NEAREST_OWN,
    SECOND_OTHER,
    SECOND_OWN,
    TOTAL_LOSS,
    WITHOUT_OTHER,
    WITHOUT_OWN,
    WORK,
    Rules,
    State,
    margin_loss,
)

NO_ROW = -1
FORBIDDEN = 2**62


@lean_kernel
def price_entry(state: State, candidate: int) -> tuple[int, int]:
    """The loss that adding `candidate` adds, and the number of rows that it touches.

    Afterwards `swap_cost[row]` is the further loss from dropping each kept row. Costs one
    vectorised pass over the table, and arithmetic for the touched rows alone.
    """
    count = find_touched(state, candidate)
    near, holder, losses, swap_cost = state.near, state.holder, state.losses, state.swap_cost
    for kept in state.kept[: state.totals[N_KEPT]]:
        swap_cost[kept] = state.drop_cost[kept]
    added, label, tilt, odds = 0, state.labels[candidate], state.tilt, state.tie_odds
    for at in range(count):
        row = state.touched[at]
        distance, weight = state.measured[row], state.weights[row]
        as_own = distance if state.labels[row] == label else FAR
        as_other = FAR if state.labels[row] == label else distance
        own, other = min(near[NEAREST_OWN, row], as_own), min(near[NEAREST_OTHER, row], as_other)
        loss = margin_loss(own, other, weight, tilt, odds)
        without_own = margin_loss(min(near[SECOND_OWN, row], as_own), other, weight, tilt, odds)
        without_other = margin_loss(own, min(near[SECOND_OTHER, row], as_other), weight, tilt, odds)
        added += loss - losses[LOSS, row]
        swap_cost[holder[NEAREST_OWN, row]] += without_own - loss - losses[WITHOUT_OWN, row]
        swap_cost[holder[NEAREST_OTHER, row]] += without_other - loss - losses[WITHOUT_OTHER, row]
    state.totals[WORK] += 7 * count + 2 * state.totals[N_KEPT]
    return added, count


@lean_kernel
def best_move(state: State, rules: Rules, candidate: int) -> tuple[int, int, int, int]:
    """A candidate's cheapest allowed move: the row added, the row dropped, delta, rows touched."""
    label = state.labels[candidate]
    if rules.frozen[candidate]:
        return NO_ROW, NO_ROW, FORBIDDEN, 0
    if state.row_kept[candidate]:
        if rules.swaps_only or state.class_counts[label] <= rules.class_minimums[label]:
            return NO_ROW, NO_ROW, FORBIDDEN, 0
        return NO_ROW, candidate, state.drop_cost[candidate] - rules.row_price, 0
    added, count = price_entry(state, candidate)
    has_room = state.totals[N_KEPT] < rules.max_rows and not rules.swaps_only
    leaver, further = NO_ROW, rules.row_price if has_room else FORBIDDEN
    for kept in state.kept[: state.totals[N_KEPT]]:
        if state.swap_cost[kept] < further and not rules.frozen[kept]:
            its_label = state.labels[kept]
            if rules.within_clusters:
                allowed = rules.clusters[kept] == rules.clusters[candidate]
            else:
                spare = state.class_counts[its_label] > rules.class_minimums[its_label]
                allowed = spare or its_label == label
            if allowed:
                leaver, further = int(kept), state.swap_cost[kept]
    return candidate, leaver, FORBIDDEN if further == FORBIDDEN else added + further, count


@lean_kernel
def price_rows(state: State, rules: Rules, candidates: Ints, work_limit: int, moves: Ints) -> int:
    """Write each allowed `best_move` into a line of `moves`, and count them."""
    found = 0
    for candidate in candidates:
        if state.totals[WORK] >= work_limit:
            break
        joiner, leaver, delta, _ = best_move(state, rules, candidate)
        if delta != FORBIDDEN:
            moves[found, 0], moves[found, 1], moves[found, 2] = joiner, leaver, delta
            found += 1
    return found


@lean_kernel
def sweep_rows(
    state: State, rules: Rules, candidates: Ints, slack: Floats, work_limit: int, best_rows: Ints
) -> tuple[int, int]:
    """Make each candidate's `best_move` if its delta is below its slack.

    Returns the size and loss of the cheapest selection passed, whose rows are in `best_rows`;
    the size is 0 if none was cheaper than the first.
    """
    above_best, best_size, best_loss = 0, 0, 0
    for at in range(len(candidates)):
        if state.totals[WORK] >= work_limit:
            break
        joiner, leaver, delta, count = best_move(state, rules, candidates[at])
        if delta == FORBIDDEN or delta >= slack[at]:
            continue
        if joiner != NO_ROW:
            add_row(state, joiner, count)
        if leaver != NO_ROW:
            drop_row(state, leaver)
        above_best += delta
        if above_best < 0:
            above_best, best_size, best_loss = 0, state.totals[N_KEPT], state.totals[TOTAL_LOSS]
            for place in range(best_size):
                best_rows[place] = state.kept[place]
    return best_size, best_loss
