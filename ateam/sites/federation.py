"""The sites as their coordinator knows them: counts, summaries, and a way to ask for more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic
from typing import Any

import numpy as np

from ateam.arrays import Ints
from ateam.errors import InputError
from ateam.reduction.crew import Crew
from ateam.reduction.reducer import Progress
from ateam.settings import count_of
from ateam.sites.answering import census
from ateam.sites.network import Network, Reply
from ateam.sites.part import Brief, Whole
from ateam.sites.reading import Plan
from ateam.sites.settings import SiteSettings
from ateam.tables.summary import merged
from ateam.tables.table import Column


class Federation:
    """Building one takes the census. `plans` are None for sites that are Tables."""

    def __init__(
        self,
        network: Network,
        plans: Sequence[Plan | None],
        columns: tuple[Column, ...],
        settings: SiteSettings,
        crew: Crew,
        progress: Progress | None = None,
    ) -> None:
        self.network, self.columns, self.settings, self.crew = network, columns, settings, crew
        self._progress, self._began = progress, monotonic()
        self._done, self._doing = 0.0, 0.0
        weighs = settings.combination in ("weighted-vote", "stacking")
        self._briefs = [
            Brief(f"site {at}", plan, crew, settings.estimate, weighs)
            for at, plan in enumerate(plans)
        ]
        self.census = self.ask(census, holds="summaries")
        self.training_counts = np.array([each.training_counts for each in self.census])
        """Sites x classes."""
        summary = merged([each.summary for each in self.census])
        self.whole = Whole(summary, self.training_counts.sum(axis=0))
        self._briefs = [replace(brief, whole=self.whole) for brief in self._briefs]
        has_classes = np.count_nonzero(self.training_counts, axis=1) > 1
        self.searching: list[int] = np.flatnonzero(has_classes).tolist()
        """The sites with more than one class, which alone can tell a good column from a bad."""
        self.max_columns = count_of(settings.max_columns or len(columns), len(columns))
        if self.max_columns < len(columns) and not (
            self.searching and (has_classes.all() or settings.columns != "own")
        ):
            lone = network.sites[int(np.argmin(has_classes))].name
            raise InputError(f"max_columns cannot be kept: {lone} has one class to choose them by.")
        if settings.max_rows:
            n_rows = sum(int(each.class_counts.sum()) for each in self.census)
            most = count_of(settings.max_rows, n_rows)
            for at, quota in enumerate(quotas(self.training_counts, most, settings.min_per_class)):
                self._briefs[at] = replace(self._briefs[at], quota=int(quota))

    def ask(
        self,
        function: Callable[..., Reply],
        *arguments: Any,
        at: Iterable[int] | None = None,
        holds: str = "scores",
    ) -> list[Reply]:
        """`function(source, brief, *arguments)` at every site, or at some."""
        sites = range(len(self._briefs)) if at is None else at
        asked = {site: (self._brief(site), *arguments) for site in sites}
        return self.network.ask(function, asked, holds)

    @contextmanager
    def stage(self, doing: str, share: float | None = None) -> Iterator[None]:
        """Takes this share of the time allowed and of the progress bar, or most of what is left."""
        self._doing = 0.9 * (1 - self._done) if share is None else share
        if self._progress:
            self._progress(doing, self._done)
        yield
        self._done += self._doing

    def seconds_left(self) -> float | None:
        """Of this stage, if time is limited."""
        if not self.settings.time:
            return None
        return max(self._began + (self._done + self._doing) * self.settings.time - monotonic(), 0)

    def _brief(self, site: int) -> Brief:
        left = self.seconds_left()
        return replace(self._briefs[site], seconds=left and left / self.network.waves)


def quotas(counts: Ints, most: int, min_per_class: int) -> Ints:
    """Share `most` rows among sites with these class counts, in proportion to their sizes."""
    least = np.minimum(counts, min_per_class).sum(axis=1)
    if most < least.sum():
        raise InputError(
            f"max_rows allows {most} rows to travel, but {least.sum()} are needed for each site "
            f"to send {min_per_class} of each of its classes."
        )
    spare = counts.sum(axis=1) - least
    bounds = np.cumsum(spare) * min(most - least.sum(), spare.sum()) // max(spare.sum(), 1)
    return np.asarray(least + np.diff(bounds, prepend=0))
