"""Kernels that find a node's best split by entropy, from columns that are already sorted.

An *entry* is one cell as an int64 that sorts by value: the value's float32 bits, then its row.
Entropies are whole numbers, so equally good splits tie exactly.
"""

from typing import NamedTuple

import numpy as np

from ateam.arrays import Bools, Floats, Ints
from ateam.compiling import inlined, lean_kernel
from ateam.tables.encoded import MOST_INDICATORS

ROW = 2**32 - 1
"""The bits of an entry that hold its row."""
NO_SPLIT = 2**62


class Nodes(NamedTuple):
    """A tree. A row goes to a node's second child if `low < value <= high`, else to its first."""

    column: Ints
    low: Floats
    high: Floats
    first_child: Ints
    """0 for a leaf."""
    answer: Ints
    """The commonest class; the earliest of equally common ones."""
    counts: Ints
    """Nodes x classes."""


class Workshop(NamedTuple):
    """The training rows, and a tree while it grows."""

    values: Floats
    """float32, columns x rows."""
    is_category: Bools
    labels: Ints
    n_log_n: Ints
    nodes: Nodes
    entries: Ints
    """Columns x rows. Each node's entries lie together, in ascending order."""
    spans: Ints
    """For each node: where its entries start and stop, and its depth."""
    spare: Ints
    second: Ints
    """For each row of the node being split, 1 if it goes to the second child."""
    passed: Ints
    """For each class, its rows on the near side of a cut."""
    drawn: Ints
    """The columns, in the order in which they are tried."""


@inlined
def row_of(entry: int) -> np.uint64:
    """Unsigned, which spares each look-up a test for a negative index."""
    return np.uint64(entry & ROW)


@lean_kernel
def _best_threshold(
    shop: Workshop, column: int, run: Ints, counts: Ints, least: int, bar: int
) -> tuple[int, int, float]:
    """The least entropy (times rows) up to `bar` that a cut leaves, the cut, and its gap."""
    n_log_n, passed, labels, values = shop.n_log_n, shop.passed, shop.labels, shop.values
    n_rows, by_class, best_cut, widest = len(run), 0, 0, 0.0
    for label in range(len(counts)):
        passed[label] = 0
        by_class += n_log_n[counts[label]]
    for at in range(n_rows - least):
        entry, following, cut = run[np.uint64(at)], run[np.uint64(at + 1)], at + 1
        own = np.uint32(labels[row_of(entry)])
        before = np.uint64(passed[own])
        after = np.uint64(counts[own]) - before
        passed[own] += 1
        by_class += n_log_n[before + np.uint64(1)] - n_log_n[before]
        by_class += n_log_n[after - np.uint64(1)] - n_log_n[after]
        entropy = n_log_n[np.uint64(cut)] + n_log_n[np.uint64(n_rows - cut)] - by_class
        if (entropy <= bar) & (entry >> 32 != following >> 32) & (cut >= least):
            gap = float(values[column, row_of(following)] - values[column, row_of(entry)])
            if entropy < bar or gap > widest:
                bar, best_cut, widest = entropy, cut, gap
    return (bar if best_cut else NO_SPLIT), best_cut, widest


@lean_kernel
def _best_category(
    shop: Workshop, column: int, run: Ints, counts: Ints, least: int
) -> tuple[int, int, float]:
    """The same for one category against the rest; the cut is where its entries stop."""
    n_log_n, passed, n_rows = shop.n_log_n, shop.passed, len(run)
    best, best_cut, start = NO_SPLIT, 0, 0
    while start < n_rows:
        for label in range(len(counts)):
            passed[label] = 0
        cut, beyond = start, run[start] | ROW
        while cut < n_rows and run[np.uint64(cut)] <= beyond:
            passed[np.uint32(shop.labels[row_of(run[np.uint64(cut)])])] += 1
            cut += 1
        rank, size = shop.values[column, row_of(run[start])], cut - start
        if 0 <= rank < MOST_INDICATORS and least <= size <= n_rows - least:
            entropy = n_log_n[size] + n_log_n[n_rows - size]
            for label in range(len(counts)):
                entropy -= n_log_n[passed[label]] + n_log_n[counts[label] - passed[label]]
            if entropy < best:
                best, best_cut = entropy, cut
        start = cut
    return best, best_cut, 1.0


@lean_kernel
def choose_split(shop: Workshop, node: int, least: int, n_tried: int) -> bool:
    """Set the node's test from the first `n_tried` columns of `drawn` that allow a split.

    Of equally good splits the one across the widest gap wins, and then the earliest.
    """
    nodes, values, start, stop = shop.nodes, shop.values, shop.spans[node, 0], shop.spans[node, 1]
    best, widest, counts = NO_SPLIT, 0.0, nodes.counts[node]
    for turn in range(len(values)):
        if n_tried <= 0 and best < NO_SPLIT:
            break
        column, run = shop.drawn[turn], shop.entries[shop.drawn[turn], start:stop]
        if run[0] >> 32 == run[-1] >> 32:
            continue
        n_tried -= 1
        if shop.is_category[column]:
            entropy, cut, gap = _best_category(shop, column, run, counts, least)
        else:
            entropy, cut, gap = _best_threshold(shop, column, run, counts, least, best)
        if cut and (entropy < best or (entropy == best and gap > widest)):
            best, widest, nodes.column[node] = entropy, gap, column
            last = values[column, row_of(run[cut - 1])]
            if shop.is_category[column]:
                nodes.low[node], nodes.high[node] = last - 0.5, last
            else:
                following = values[column, row_of(run[cut])]
                middle = np.float32((np.float64(last) + following) / 2)
                nodes.low[node], nodes.high[node] = (middle if middle < following else last), np.inf
    return best < NO_SPLIT
