"""Reading a raw table's columns as values, and finding those that teach nothing."""

from itertools import chain

import numpy as np

from ateam.arrays import Floats, Ints
from ateam.tables.identifiers import hint_in, is_free_text, is_named_id, why_identifier
from ateam.tables.kinds import Interpreted, as_categories, as_quantities
from ateam.tables.raw import RawTable
from ateam.tables.table import LARGEST_VALUE, Column
from ateam.tables.texts import GAP_WORDS, Cells, Texts, as_texts
from ateam.tables.threads import for_each

_ENOUGH_ROWS = 50_000
"""To see whether numbers were handed out in turn, or whether texts recur."""


def clip(values: Floats) -> None:
    """Bring huge finite values down to LARGEST_VALUE, in place."""
    lowest, highest = (end.reduce(values, axis=None, initial=0) for end in (np.fmin, np.fmax))
    if max(-lowest, highest) > LARGEST_VALUE:
        np.clip(values, -LARGEST_VALUE, LARGEST_VALUE, out=values, where=np.isfinite(values))


class ColumnReader:
    """Reads the wanted columns' values, and finds those that nothing can be learnt from."""

    def __init__(
        self, raw: RawTable, rows: Ints | None, wanted: dict[int, Column], categorical: set[int]
    ) -> None:
        self.raw, self.rows, self.sources = raw, rows, list(wanted)
        self.columns, self.categorical = list(wanted.values()), categorical
        self.useless: dict[int, str] = {}
        """The reasons, by position in the raw table."""
        is_plain = [raw.plain[at] and at not in categorical for at in wanted]
        self.values = raw.with_plain(self.sources, is_plain)
        if rows is not None:
            self.values = self.values[rows]
        others = [index for index, plain in enumerate(is_plain) if not plain]
        self.notices = [*chain(*for_each(self._interpret, others, raw.n_rows))]
        self._find_useless()

    def take_values(self, indices: list[int]) -> Floats:
        """These columns' values. Where it saves a copy, the others are overwritten."""
        if len(indices) < len(self.columns) and not self.values.flags.f_contiguous:
            return self.values[:, indices]
        first = indices[0]
        for to, index in enumerate(indices, first):
            if to != index:
                self.values[:, to] = self.values[:, index]
        return self.values[:, first : first + len(indices)]

    def _labelled(self, cells: Cells) -> Cells:
        return cells if self.rows is None else cells.take(self.rows)

    def _put(self, index: int, read: Interpreted) -> None:
        self.columns[index], self.values[:, index] = read.column, read.values

    def _interpret(self, index: int) -> tuple[str, ...]:
        """Read a column that is not plain numbers, and give the notices about it."""
        column, at = self.columns[index], self.sources[index]
        if at in self.categorical:
            self._put(index, as_categories(self._labelled(self.raw.texts(at)), column))
            return ()
        cells = self._labelled(self.raw.cells(at))
        if read := as_quantities(cells, column, self.raw.decimal):
            self._put(index, read)
            return read.notices
        if not column.required and (why := _why_no_categories(as_texts(cells), column.name)):
            self.useless[at] = why
            self.values[:, index] = np.nan
        else:
            self.columns[index] = as_categories(cells, column, self.values[:, index]).column
        return ()

    def _find_useless(self) -> None:
        values = self.values
        lowest, highest = for_each(lambda end: end.reduce(values), (np.fmin, np.fmax), len(values))
        if (np.fmax(-lowest, highest) > LARGEST_VALUE).any():
            clip(values)
        for index in np.flatnonzero(~(lowest < highest)).tolist():
            column, gaps = self.columns[index], np.isnan(values[:, index])
            if gaps.any() and not gaps.all():  # a tick or nothing: the gap is the other category
                if column.kind == "number":
                    self._put(index, as_categories(values[:, index], column))
            elif not column.required:
                self.useless.setdefault(self.sources[index], "empty" if gaps[0] else "constant")
        head = values[:32]
        may_count = (lowest < highest) & ~(np.floor(head) < head).any(axis=0)
        unnamed_suspects: dict[int, str] = {}
        for index in np.flatnonzero(may_count).tolist():
            column, at = self.columns[index], self.sources[index]
            hint = hint_in(column.name)
            if column.kind != "number" or column.required:
                continue
            if hint is None and highest[index] - lowest[index] < 0.8 * len(values) - 1:
                continue
            if why := why_identifier(values[:_ENOUGH_ROWS, index], hint, column.name == "x1"):
                (self.useless if hint else unnamed_suspects)[at] = why
        # In a toy such as [[0], [1], [2], ...] the counting column is all that was meant.
        is_toy = not self.raw.named or len(values) < 30
        if not is_toy or len(self.useless) + len(unnamed_suspects) < len(self.columns):
            self.useless |= unnamed_suspects


def _why_no_categories(texts: Texts, name: str) -> str | None:
    is_filled = np.array([word.strip() not in GAP_WORDS for word in texts.words], bool)
    n_distinct, head = int(is_filled.sum()), texts._replace(codes=texts.codes[:_ENOUGH_ROWS])
    if hint_in(name) is None and not is_free_text(n_distinct, int(head.counts()[is_filled].sum())):
        return None  # more cells would only make the texts recur more
    n_cells = int(texts.counts()[is_filled].sum())
    if is_named_id(hint_in(name), n_distinct, n_cells) and (
        not texts.declared or n_distinct == n_cells
    ):
        return "id"
    if is_free_text(n_distinct, n_cells):
        has_spaces = any(" " in word.strip() for word in texts.words[:100])
        return "free text" if has_spaces else "id"
    return None
