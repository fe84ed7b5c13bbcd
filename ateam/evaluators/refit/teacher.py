"""A random forest's opinion of each row that it did not train on, and of each column."""

import hashlib
import threading
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ateam.arrays import Floats
from ateam.classifiers.growing import add_shares, descend
from ateam.classifiers.splitting import Nodes
from ateam.classifiers.trees import Nursery
from ateam.evaluators.relevance import favouring_the_first, rank_columns
from ateam.tables.encoded import EncodedTable

MOST_ROWS = 5000
"""That one tree trains on."""
MOST_COLUMNS = 64
"""That one tree sees."""
GROVE = 8
"""Trees that share their columns and a pool of rows, and so one sort."""
REMEMBERED = 32


class Lesson(NamedTuple):
    beliefs: Floats
    """Rows x classes: the shares of the votes of the trees that did not see the row."""
    importances: Floats
    """For each column, how much its splits purify, by Gini's measure."""


_by_table: WeakKeyDictionary[EncodedTable, Lesson] = WeakKeyDictionary()
_by_content: dict[bytes, Lesson] = {}
"""Each rung of the ladder encodes the same rows anew."""
_lock = threading.Lock()


def lesson_of(table: EncodedTable) -> Lesson:
    """A function of the table alone, so remembering it changes no result."""
    with _lock:
        if table not in _by_table:
            digest = hashlib.sha256(str(table.n_classes).encode())
            for part in (table.scaled, table.n_categories, table.labels):
                digest.update(np.ascontiguousarray(part).data)
            key = digest.digest()
            lesson = _by_content.pop(key) if key in _by_content else _teach(table)
            _by_table[table] = _by_content[key] = lesson
            if len(_by_content) > REMEMBERED:
                del _by_content[next(iter(_by_content))]
        return _by_table[table]


def _teach(table: EncodedTable) -> Lesson:
    rng, n_rows = np.random.default_rng(0), len(table)
    votes, importances = np.zeros((n_rows, table.n_classes)), np.zeros(table.n_columns)
    ranked = rank_columns(table) if table.n_columns > MOST_COLUMNS else np.arange(table.n_columns)
    for _ in range(int(np.clip(200_000 // n_rows, 48, 200)) // GROVE):
        favoured = favouring_the_first(ranked, rng)
        columns, pool = favoured[:MOST_COLUMNS], rng.permutation(n_rows)[: 2 * MOST_ROWS]
        seen = table.take_columns(columns)
        nursery, values = Nursery(seen.take(pool)), np.ascontiguousarray(seen.scaled)
        for _ in range(GROVE):
            taught = rng.permutation(len(pool)) < min(0.6 * n_rows, MOST_ROWS)
            nodes = nursery.random_tree(taught.astype(np.int64), rng, least=1)
            before = votes[pool[taught]]
            add_shares(nodes, descend(nodes, values), votes)
            votes[pool[taught]] = before
            importances[columns] += _purification(nodes, len(columns))
    votes[np.arange(n_rows), table.labels] += 1e-6  # for a row that every tree saw
    return Lesson((votes / votes.sum(axis=1, keepdims=True)).astype(np.float32), importances)


def _purification(nodes: Nodes, n_columns: int) -> Floats:
    """Less what chance would give, or every column with many values would look useful."""
    counts, splits = nodes.counts.astype(float), np.flatnonzero(nodes.first_child)
    purity = (counts * (counts - 1)).sum(axis=1) / np.maximum(counts.sum(axis=1) - 1, 1)
    children = nodes.first_child[splits]
    gains = np.maximum(purity[children] + purity[children + 1] - purity[splits] - 1, 0)
    return np.asarray(np.bincount(nodes.column[splits], gains, n_columns), float)
