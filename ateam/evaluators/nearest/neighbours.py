"""Kernels that keep State's invariant as rows come and go."""

import numpy as np

from ateam.compiling import inlined, lean_kernel
from ateam.distances import FAR, measure
from ateam.evaluators.nearest.state import (
    BLOCK,
    LOSS,
    N_COLUMNS,
    N_KEPT,
    NEAREST_OTHER,
    NEAREST_OWN,
    SECOND_OTHER,
    SECOND_OWN,
    TOTAL_LOSS,
    WITHOUT_OTHER,
    WITHOUT_OWN,
    WORK,
    State,
    margin_loss,
    measuring_work,
)


@lean_kernel
def collect_flagged(state: State) -> int:
    """List the flagged rows in `touched` and count them, skipping eight clear flags at a time."""
    count = 0
    for word in range(len(state.flag_words)):
        if state.flag_words[word]:
            for row in range(8 * word, 8 * word + 8):
                state.touched[np.uint64(count)] = row
                count += state.flags[np.uint64(row)]
    return count


@lean_kernel
def find_touched(state: State, candidate: int) -> int:
    """Measure from `candidate`, and list the rows that would count it among their nearest."""
    measured, near, labels = state.measured, state.near, state.labels
    columns = state.columns[: state.totals[N_COLUMNS]]
    measure(state.cells, state.mismatch, columns, state.points[candidate], measured)
    measured[candidate] = FAR
    label = labels[candidate]
    for row in range(len(measured)):
        own, other = near[SECOND_OWN, row], near[SECOND_OTHER, row]
        state.flags[row] = measured[row] < (own if labels[row] == label else other)
    state.totals[WORK] += measuring_work(len(measured), len(columns))
    return collect_flagged(state)


@lean_kernel
def withdraw_losses(state: State, count: int) -> None:
    """Take the first `count` touched rows out of the totals, before their neighbours change."""
    total = 0
    for at in range(count):
        row = state.touched[at]
        total += state.losses[LOSS, row]
        state.drop_cost[state.holder[NEAREST_OWN, row]] -= state.losses[WITHOUT_OWN, row]
        state.drop_cost[state.holder[NEAREST_OTHER, row]] -= state.losses[WITHOUT_OTHER, row]
    state.totals[TOTAL_LOSS] -= total


@lean_kernel
def enter_losses(state: State, count: int) -> None:
    """Work out the first `count` touched rows' losses, and put them into the totals."""
    near, tilt, odds, total = state.near, state.tilt, state.tie_odds, 0
    for at in range(count):
        row = state.touched[at]
        own, other, weight = near[NEAREST_OWN, row], near[NEAREST_OTHER, row], state.weights[row]
        loss = margin_loss(own, other, weight, tilt, odds)
        without_own = margin_loss(near[SECOND_OWN, row], other, weight, tilt, odds) - loss
        without_other = margin_loss(own, near[SECOND_OTHER, row], weight, tilt, odds) - loss
        total += loss
        state.losses[LOSS, row] = loss
        state.losses[WITHOUT_OWN, row] = without_own
        state.losses[WITHOUT_OTHER, row] = without_other
        state.drop_cost[state.holder[NEAREST_OWN, row]] += without_own
        state.drop_cost[state.holder[NEAREST_OTHER, row]] += without_other
    state.totals[TOTAL_LOSS] += total
    state.totals[WORK] += 10 * count


@inlined
def _admit(lines: np.ndarray, first: int, at: int, distance: np.int32, newcomer: np.int32) -> None:
    """Let a newcomer into a top two: lines `first` and the next, their holders four further on."""
    nearest, second = lines[first, at], lines[first + 1, at]
    nearest_holder, second_holder = lines[first + 4, at], lines[first + 5, at]
    runner_up = newcomer if distance < second else second_holder
    lines[first, at] = min(nearest, distance)
    lines[first + 1, at] = min(second, max(nearest, distance))
    lines[first + 4, at] = newcomer if distance < nearest else nearest_holder
    lines[first + 5, at] = nearest_holder if distance < nearest else runner_up


@lean_kernel
def find_neighbours(state: State, count: int) -> None:
    """Find afresh the neighbours of the first `count` touched rows: count x kept x columns."""
    columns = state.columns[: state.totals[N_COLUMNS]]
    block, lines = state.block, state.block_near
    for start in range(0, count, BLOCK):
        rows = state.touched[start : min(start + BLOCK, count)]
        width = (len(rows) + 15) // 16 * 16  # whole vectors; the surplus is never read back
        measured = state.measured_block[:width]
        for column in columns:
            for at in range(len(rows)):
                block[column, at] = state.cells[column, rows[at]]
        for at in range(len(rows)):
            for line in range(4):
                lines[line, at] = FAR
                lines[line + 4, at] = rows[at]
            lines[8, at] = rows[at]
            lines[9, at] = state.labels[rows[at]]
        for kept in state.kept[: state.totals[N_KEPT]]:
            measure(block, state.mismatch, columns, state.points[kept], measured)
            label, newcomer, far = state.labels[kept], np.int32(kept), np.int32(FAR)
            for at in range(width):
                distance = far if lines[8, at] == newcomer else measured[at]
                _admit(lines, NEAREST_OWN, at, distance if lines[9, at] == label else far, newcomer)
                _admit(
                    lines, NEAREST_OTHER, at, far if lines[9, at] == label else distance, newcomer
                )
        for at in range(len(rows)):
            for line in range(4):
                state.near[line, rows[at]] = lines[line, at]
                state.holder[line, rows[at]] = lines[line + 4, at]
        each_kept = measuring_work(width, len(columns)) + width // 4
        state.totals[WORK] += state.totals[N_KEPT] * each_kept + width * (8 + len(columns) // 2)


@lean_kernel
def rebuild(state: State) -> None:
    """Establish the invariant from `kept` and `columns` alone."""
    n_rows = len(state.labels)
    for row in range(n_rows):
        state.touched[row] = row
        state.drop_cost[row] = 0
    state.totals[TOTAL_LOSS] = 0
    find_neighbours(state, n_rows)
    enter_losses(state, n_rows)


@lean_kernel
def add_row(state: State, newcomer: int, count: int) -> None:
    """Keep a row, for which `find_touched` has just found `count` rows."""
    near, holder = state.near, state.holder
    withdraw_losses(state, count)
    for at in range(count):
        row = state.touched[at]
        line = NEAREST_OWN if state.labels[row] == state.labels[newcomer] else NEAREST_OTHER
        if state.measured[row] < near[line, row]:
            near[line + 1, row], holder[line + 1, row] = near[line, row], holder[line, row]
        else:
            line += 1
        near[line, row], holder[line, row] = state.measured[row], newcomer
    enter_losses(state, count)
    state.kept[state.totals[N_KEPT]] = newcomer
    state.totals[N_KEPT] += 1
    state.row_kept[newcomer] = True
    state.class_counts[state.labels[newcomer]] += 1


@lean_kernel
def drop_row(state: State, leaver: int) -> None:
    """Stop keeping a row. Only the rows that had it among their nearest look for new ones."""
    state.totals[N_KEPT] -= 1
    for at in range(state.totals[N_KEPT]):
        if state.kept[at] == leaver:
            state.kept[at] = state.kept[state.totals[N_KEPT]]
            break
    state.row_kept[leaver] = False
    state.class_counts[state.labels[leaver]] -= 1
    holder, gone = state.holder, np.uint32(leaver)
    for row in range(len(state.labels)):
        own = (holder[NEAREST_OWN, row] == gone) | (holder[SECOND_OWN, row] == gone)
        other = (holder[NEAREST_OTHER, row] == gone) | (holder[SECOND_OTHER, row] == gone)
        state.flags[row] = own | other
    count = collect_flagged(state)
    withdraw_losses(state, count)
    find_neighbours(state, count)
    enter_losses(state, count)
    state.totals[WORK] += len(state.labels) // 4
