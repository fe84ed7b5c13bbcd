"""A table as it arrives, before its columns are understood."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ateam.arrays import Floats
from ateam.errors import InputError, suggestion
from ateam.settings import ColumnName
from ateam.tables.labels import Labels, labels_from_texts
from ateam.tables.texts import Cells, Texts, as_texts, tidy


class RawTable:
    """Columns that are fetched only when they are needed."""

    decimal: str | None = None
    """The decimal mark that the table as a whole shows."""
    declared_target: int = -1
    target_basis = "the last column"
    """Why that one is the target, unless the user names another."""
    notices: tuple[str, ...] = ()
    write: "Callable[[RawTable, Sequence[int], Sequence[int], Path], Path] | None" = None
    """Writes rows and columns in the file's own format, to a path that lacks its suffix."""

    def __init__(self, header: Iterable[Any] | None, n_rows: int, plain: Sequence[bool]) -> None:
        self.header = header = None if header is None else list(header)
        self.named = header is not None
        self.names = numbered_names(len(plain)) if header is None else distinct_names(header)
        self.n_rows = n_rows
        self.plain = plain
        """For each column, whether `numbers` can fetch it, which is quick for many at once."""

    def cells(self, column: int, decimal: str = ".") -> Cells:
        """A column. `decimal` is the mark to expect, if the table shows none."""
        raise NotImplementedError

    def numbers(self, columns: list[int]) -> Floats:
        """These plain columns, as a new float64 array."""
        raise NotImplementedError

    def fill(self, values: Floats, columns: dict[int, int]) -> None:
        """Put plain columns into `values`, given their positions by their index there."""
        if columns:
            values[:, list(columns)] = self.numbers(list(columns.values()))

    def with_plain(self, columns: list[int], is_plain: Sequence[bool]) -> Floats:
        """A new array for these columns, in which those that are taken as plain are filled in."""
        if all(is_plain) and columns:
            return self.numbers(columns)
        values = np.empty((self.n_rows, len(columns)), order="F")
        self.fill(values, {index: at for index, at in enumerate(columns) if is_plain[index]})
        return values

    def texts(self, column: int) -> Texts:
        """A column as text, with every digit of a long number."""
        return as_texts(self.cells(column))

    def labels(self, column: int) -> Labels:
        return labels_from_texts(self.texts(column))

    def as_given(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[Any]]:
        """These cells as they were, a list for each column."""
        raise NotImplementedError

    def rows_as_given(self, rows: Sequence[int], columns: Sequence[int]) -> list[Sequence[Any]]:
        """These cells as they were, row by row, below a header.

        A file that had none gets one, since position no longer tells its columns apart.
        """
        header = [(self.header or self.names)[at] for at in columns]
        return [header, *zip(*self.as_given(rows, columns), strict=True)]

    def find(self, wanted: ColumnName) -> int:
        """The position of the column that a setting gives by name or by 1-based position."""
        return find_name(wanted, self.names, "column")


def find_name(wanted: str | int, names: Sequence[str], what: str) -> int:
    """Where the one stands that a setting gives by name or by 1-based position."""
    text = str(wanted)
    position = int(text) if text.isdecimal() and 1 <= int(text) <= len(names) else None
    named = match_name(text, names)
    if position and (named is None or isinstance(wanted, int)):
        return position - 1
    if named is not None:
        return named
    if text.lstrip("-").isdecimal():
        raise InputError(f"There is no {what} {text}: they run from 1 to {len(names)}.")
    raise InputError(f"There is no {what} {text!r}. {suggestion(text, names)}")


def numbered_names(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))


def distinct_names(header: Iterable[Any]) -> tuple[str, ...]:
    """Names for a header. Blanks and repeats are named as pandas names them, so the two agree."""
    names = [str(name).strip() or f"Unnamed: {at}" for at, name in enumerate(header)]
    taken = set(names)
    if len(taken) < len(names):
        seen: Counter[str] = Counter()
        for at, name in enumerate(tuple(names)):
            while seen[name] and names[at] in taken:
                names[at] = f"{name}.{seen[name]}"
                seen[name] += 1
            seen[name] = seen[name] or 1
            taken.add(names[at])
    return tuple(names)


def match_name(name: str, names: Sequence[str]) -> int | None:
    """Where `name` stands: as spelt, or else as the only one alike but for case and spacing."""
    if name in names:
        return names.index(name)
    wanted = loose_name(name)
    alike = [at for at, other in enumerate(names) if loose_name(other) == wanted]
    return alike[0] if len(alike) == 1 else None


def loose_name(name: str) -> str:
    return tidy(name).casefold().replace(" ", "").replace("_", "")
