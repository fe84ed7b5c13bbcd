"""Changes to a selection, and candidates for them."""

from typing import Literal, NamedTuple

from ateam.arrays import Ints

Kind = Literal["rows", "columns"]


class Change(NamedTuple):
    add_rows: tuple[int, ...] = ()
    drop_rows: tuple[int, ...] = ()
    add_columns: tuple[int, ...] = ()
    drop_columns: tuple[int, ...] = ()


class Move(NamedTuple):
    """A change, priced for one state of one walk."""

    change: Change
    delta: float
    """The change in cost: lower is better, and infinite if it breaks a limit."""
    loss: float
    state: object

    @property
    def rows(self) -> tuple[int, ...]:
        """The rows that it adds or drops."""
        return self.change.add_rows + self.change.drop_rows

    @property
    def columns(self) -> tuple[int, ...]:
        """The columns that it adds or drops."""
        return self.change.add_columns + self.change.drop_columns


class Candidates(NamedTuple):
    """Rows or columns to try. A kept one may be dropped; another added, or swapped in."""

    kind: Kind
    items: Ints
    tabu: frozenset[int] = frozenset()
    """Kept items that may not be swapped out."""
    within_clusters: bool = False
    """Whether a row may replace only a row of its own cluster."""
