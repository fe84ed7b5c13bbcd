"""Kernels that grow an entropy tree, and send rows down it."""

import numpy as np

from ateam.arrays import Bools, Floats, Ints
from ateam.classifiers.splitting import ROW, Nodes, Workshop, choose_split, row_of
from ateam.compiling import inlined, kernel, lean_kernel

BLOCK = 512
"""Rows sent down together, so that they stay in the processor's cache."""


@lean_kernel
def _count(shop: Workshop, node: int, run: Ints, side: int) -> None:
    """Make `node` a leaf of the rows in `run` that go to this side."""
    nodes = shop.nodes
    counts = nodes.counts[node]
    for label in range(len(counts)):
        counts[label] = 0
    for entry in run:
        counts[np.uint32(shop.labels[row_of(entry)])] += shop.second[row_of(entry)] == side
    answer = 0
    for label in range(len(counts)):
        if counts[label] > counts[answer]:
            answer = label
    nodes.answer[node], nodes.first_child[node] = answer, 0


@lean_kernel
def _divide(shop: Workshop, run: Ints) -> None:
    """Put the first child's entries first, both children's still in order."""
    spare, second = shop.spare, shop.second
    n_first = n_second = np.uint64(0)
    for at in range(len(run)):
        entry = run[np.uint64(at)]
        side = np.uint64(second[row_of(entry)])
        run[n_first] = spare[n_second] = entry
        n_first += np.uint64(1) - side
        n_second += side
    for at in range(n_second):
        run[n_first + np.uint64(at)] = spare[np.uint64(at)]


@inlined
def _may_split(shop: Workshop, node: int, least: int, max_depth: int) -> bool:
    size = shop.spans[node, 1] - shop.spans[node, 0]
    is_mixed = shop.nodes.counts[node, shop.nodes.answer[node]] < size
    return bool(is_mixed and size >= 2 * least and shop.spans[node, 2] < max_depth)


@lean_kernel
def _split_all(shop: Workshop, least: int, max_depth: int, n_tried: int, seed: int) -> int:
    """Split the root and its offspring for as long as they can be. Returns the number of nodes."""
    nodes, spans, entries, drawn = shop.nodes, shop.spans, shop.entries, shop.drawn
    n_columns, n_nodes, node = len(entries), 1, -1
    spans[0, 0], spans[0, 1], spans[0, 2] = 0, entries.shape[1], 0
    _count(shop, 0, entries[0], 0)
    while node + 1 < n_nodes:
        node += 1
        if not _may_split(shop, node, least, max_depth):
            continue
        for turn in range(n_columns if n_tried < n_columns else 0):
            seed = seed * 6364136223846793005 + 1442695040888963407  # Knuth's MMIX generator
            other = turn + ((seed >> 32 & ROW) * (n_columns - turn) >> 32)
            drawn[turn], drawn[other] = drawn[other], drawn[turn]
        if not choose_split(shop, node, least, n_tried):
            continue
        start, stop = spans[node, 0], spans[node, 1]
        run, values, middle = entries[0, start:stop], shop.values[nodes.column[node]], stop
        for entry in run:
            side = _side(nodes, node, values[row_of(entry)])
            shop.second[row_of(entry)] = side
            middle -= side
        first, second = n_nodes, n_nodes + 1
        nodes.first_child[node], n_nodes = first, n_nodes + 2
        spans[first, 0], spans[second, 1] = start, stop
        spans[first, 1] = spans[second, 0] = middle
        spans[first, 2] = spans[second, 2] = spans[node, 2] + 1
        _count(shop, first, run, 0)
        _count(shop, second, run, 1)
        if _may_split(shop, first, least, max_depth) or _may_split(shop, second, least, max_depth):
            for column in range(n_columns):
                _divide(shop, entries[column, start:stop])
    return n_nodes


@inlined
def _side(nodes: Nodes, node: int, value: float) -> int:
    return int((nodes.low[node] < value) & (value <= nodes.high[node]))


@kernel
def grow(
    values: Floats,
    is_category: Bools,
    labels: Ints,
    n_log_n: Ints,
    entries: Ints,
    n_classes: int,
    least: int,
    max_depth: int,
    n_tried: int,
    seed: int,
) -> tuple[Ints, Floats, Floats, Ints, Ints, Ints]:
    """The Nodes of a tree with `least` rows a leaf, from sorted `entries`, which it reorders.

    Each split tries `n_tried` random columns, or all in order if that is all of them.
    Costs rows x columns x depth.
    """
    n_columns, n_rows = entries.shape
    whole, bounds = np.zeros((3, 2 * n_rows), np.int32), np.zeros((2, 2 * n_rows), np.float32)
    counts = np.empty((2 * n_rows, n_classes), np.int32)
    shop = Workshop(
        values,
        is_category,
        labels,
        n_log_n,
        Nodes(whole[0], bounds[0], bounds[1], whole[1], whole[2], counts),
        entries,
        np.empty((2 * n_rows, 3), np.int64),
        np.empty(n_rows + 1, np.int64),
        np.zeros(len(labels), np.uint8),
        np.empty(n_classes, np.int32),
        np.arange(n_columns),
    )
    size = _split_all(shop, least, max_depth, n_tried, seed)
    whole, bounds = whole[:, :size].copy(), bounds[:, :size].copy()
    return whole[0], bounds[0], bounds[1], whole[1], whole[2], counts[:size].copy()


@kernel
def repeated(entries: Ints, copies: Ints, size: int) -> Ints:
    """Sorted entries with each row `copies[row]` times, which come to `size` in all."""
    drawn = np.empty(len(entries) * size + 2, np.int64)
    at = np.uint64(0)
    for column in range(len(entries)):
        for entry in entries[column]:
            # Two are written whether they are wanted or not, since a test would be mispredicted.
            drawn[at] = drawn[at + np.uint64(1)] = entry
            for copy in range(2, copies[row_of(entry)]):
                drawn[at + np.uint64(copy)] = entry
            at += np.uint64(copies[row_of(entry)])
    return drawn[:-2].reshape(len(entries), size)


@kernel
def descend(nodes: Nodes, values: Floats) -> Ints:
    """The leaf of each row of `values` (columns x rows). Costs rows x depth.

    A block of rows takes one step at a time, so that no row waits for its own last step.
    """
    leaves, moving = np.zeros(values.shape[1], np.uint32), np.empty(BLOCK, np.uint32)
    for start in range(0, len(leaves) if nodes.first_child[0] else 0, BLOCK):
        n_moving = min(BLOCK, len(leaves) - start)
        for at in range(n_moving):
            moving[at] = start + at
        while n_moving:
            n_left = np.uint64(0)
            for at in range(n_moving):
                row = moving[np.uint64(at)]
                node = leaves[row]
                side = _side(nodes, node, values[np.uint32(nodes.column[node]), row])
                child = np.uint32(nodes.first_child[node] + side)
                leaves[row], moving[n_left] = child, row
                n_left += np.uint64(nodes.first_child[child] != 0)
            n_moving = np.int64(n_left)  # type: ignore[assignment]
    return leaves


@lean_kernel
def add_shares(nodes: Nodes, leaves: Ints, shares: Floats) -> None:
    """Add to each row of `shares` the class shares in its leaf."""
    for row in range(len(leaves)):
        counts, size = nodes.counts[leaves[row]], 0
        for label in range(len(counts)):
            size += counts[label]
        each = 1 / size
        for label in range(len(counts)):
            shares[row, label] += counts[label] * each
