"""Rows that look mislabelled or anomalous, each judged by rows other than itself."""

from typing import TYPE_CHECKING, Any

from ateam.outliers.doubt import looks_mislabelled
from ateam.outliers.ranking import rank_suspects
from ateam.settings import Reading, Settings

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["find_outliers", "looks_mislabelled", "rank_suspects"]


def find_outliers(X: Any, y: Any = None, *, groups: Any = None, **settings: Any) -> "pd.DataFrame":
    """`rank_suspects` for a file or a named source, or for a table `X` with labels `y`.

    The settings are `seed`, `target`, `ignore`, `keep` and `categorical`. `groups` is a column's
    name, or a group for each row.
    """
    from ateam.tables.sources import source_from

    if isinstance(groups, str | int):
        settings["groups"], groups = groups, None
    seed = Settings.of(seed=settings.pop("seed", 0)).seed
    source = source_from(X, y, Reading.of(**settings), groups)
    return rank_suspects(source.understood.table, seed)
