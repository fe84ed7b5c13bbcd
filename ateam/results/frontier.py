"""The sizes that were validated, as users see them."""

from typing import NamedTuple

from ateam.reduction.reducer import Reduction


class FrontierPoint(NamedTuple):
    """A size that was validated."""

    max_rows: int | None
    """The limit to ask for, to get a selection of this size; None for the full table."""
    rows: int
    columns: int
    score: float
    """Optimistic for the chosen point, since the choice has seen it."""
    chosen: bool


def frontier_of(reduction: Reduction) -> list[FrontierPoint]:
    """Smallest first, and the full table last."""
    return [
        FrontierPoint(
            max_rows=point.limit,
            rows=len(point.selection.rows),
            columns=len(point.selection.columns),
            score=point.score,
            chosen=point.limit == reduction.limit,
        )
        for point, _ in reduction.frontier
    ]
