"""A table as it arrives, before its columns are understood."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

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
    notices: tuple[str, ...] = ()

    def __init__(self, header: Iterable[Any] | None, n_rows: int, plain: Sequence[bool]) -> None:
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

    def texts(self, column: int) -> Texts:
        """A column as text, with every digit of a long number."""
        return as_texts(self.cells(column))

    def labels(self, column: int) -> Labels:
        return labels_from_texts(self.texts(column))

    def as_given(self, rows: Sequence[int], columns: Sequence[int]) -> list[list[Any]]:
        """These cells as they were, a list for each column."""
        raise NotImplementedError

    def find(self, wanted: ColumnName) -> int:
        """The position of the column that a setting gives by name or by 1-based position."""
        text = str(wanted)
        position = int(text) if text.isdecimal() and 1 <= int(text) <= len(self.names) else None
        named = match_name(text, self.names)
        if position and (named is None or isinstance(wanted, int)):
            return position - 1
        if named is not None:
            return named
        if text.lstrip("-").isdecimal():
            raise InputError(f"There is no column {text}: they run from 1 to {len(self.names)}.")
        raise InputError(f"There is no column {text!r}. {suggestion(text, self.names)}")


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
    wanted = _loosely(name)
    alike = [at for at, other in enumerate(names) if _loosely(other) == wanted]
    return alike[0] if len(alike) == 1 else None


def _loosely(name: str) -> str:
    return tidy(name).casefold().replace(" ", "").replace("_", "")
