"""The trade between size and score."""

from collections.abc import Sequence
from dataclasses import dataclass

from ateam.memory.selection import Selection
from ateam.settings import Scaling


@dataclass(frozen=True)
class Point:
    """The best selection found under one row limit, or the full table."""

    limit: int | None
    """The rung's row limit; None for the full table."""
    selection: Selection
    scaling: Scaling
    score: float
    """The validated score of searching under this limit. The choice of size has seen it."""
    keeps_rare_classes: bool = True


def default_tolerance(best_score: float) -> float:
    """A fifth of the best error, kept between 0.001 and 0.01."""
    return min(max((1 - best_score) / 5, 0.001), 0.01)


def choose(points: Sequence[Point], tolerance: float | None) -> Point:
    """The smallest point within `tolerance` of the best that gives up no rare class."""
    sound = [point for point in points if point.keeps_rare_classes] or points
    best = max(point.score for point in sound)
    floor = best - (default_tolerance(best) if tolerance is None else tolerance)
    good = [point for point in sound if point.score >= floor - 1e-12]
    return min(good, key=lambda point: (point.selection.cells, -point.score))
