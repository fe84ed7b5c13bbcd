"""`ateam.reduce`: from a table to a Result, and to its folder if one is given."""

import time
from collections.abc import Callable
from contextlib import suppress
from os import PathLike
from typing import Any

from ateam.config import read_config
from ateam.errors import InputError
from ateam.reduction.crew import Crew
from ateam.reduction.estimate import Estimate, estimate, outer_splits
from ateam.reduction.reducer import Progress, Reducer, Reduction
from ateam.reduction.training import Training
from ateam.results.expecting import expected_seconds
from ateam.results.fingerprint import fingerprint_of
from ateam.results.predictor import Layout
from ateam.results.recording import CUT_SHORT, Origin
from ateam.results.result import FILES, Result
from ateam.results.resuming import held, saved_in
from ateam.settings import Settings
from ateam.tables.sources import Source, source_from
from ateam.team.checkpoint import Checkpoint
from ateam.team.runtime import open_runtime

SEARCH_SHARE = 0.5
"""Of a time limit. The estimate gets what is left."""


def reduce(
    X: Any,
    y: Any = None,
    *,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
    resume: bool = False,
    config: str | PathLike[str] | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Result:
    """Shrink a table, and estimate what that costs: what `ateam reduce` does.

    `X` is a table with labels `y`, a table that holds its `target`, a path, `sklearn:NAME` or
    `openml:NAME`; `y` may also be the target's name.
    `settings` are those of docs/settings.md, and win over the YAML file `config`; `groups` may
    also be a group for each row. With `out`, the run keeps a checkpoint in that folder and saves
    its result there. `progress(doing, share)` is called as the work goes on.

    An exception that cuts the run short has the best so far, or None, as its `result`.
    """
    groups = None
    if isinstance(y, str):
        y, settings["target"] = None, y
    if not isinstance(settings.get("groups"), str | int | None):
        groups = settings.pop("groups")
    chosen = read_config(config, Settings, by_our_names(settings))
    is_named = isinstance(X, str | PathLike)
    crew, inputs = Crew(chosen), [config, X if is_named else None]
    with held(out, FILES, inputs, overwrite, resume) as folder:
        # A copy, so that the Result's cells stay as they were if the caller changes the table.
        given = X.copy() if not is_named and hasattr(X, "copy") else X
        source = source_from(given, y, chosen, groups)
        run = _Run(source, str(X) if is_named else None, chosen, crew, progress)
        return saved_in(folder, run.carry_out, Checkpoint, run.fingerprint, crew.classifier)


def by_our_names(settings: dict[str, Any]) -> dict[str, Any]:
    """scikit-learn's two names, which the estimators use, are understood here too."""
    for theirs, ours in (("random_state", "seed"), ("n_jobs", "workers")):
        if theirs in settings and ours not in settings:
            value = settings.pop(theirs)
            settings[ours] = None if (theirs, value) == ("n_jobs", -1) else value
    return settings


class _Run:
    """The reduction first, so that an interrupted estimate costs no part of it."""

    def __init__(
        self,
        source: Source,
        called: str | None,
        settings: Settings,
        crew: Crew,
        progress: Progress | None,
    ) -> None:
        self.source, self.called, self.settings, self.crew = source, called, settings, crew
        self.training = Training(source.understood.table, settings)
        self.fingerprint = fingerprint_of(source.understood.table, settings)
        self._progress, self._began = progress, time.monotonic()

    def carry_out(self, checkpoint: Checkpoint | None) -> Result:
        settings, training, crew = self.settings, self.training, self.crew
        folds = outer_splits(training) if settings.estimate else []
        share = 1 / (1 + sum(len(fold.train) for fold in folds) / len(training.table))
        seconds = settings.time and settings.time * (SEARCH_SHARE if folds else 1)
        if expect := getattr(self._progress, "expect", None):
            expect(min(expected_seconds(training, crew) / share, settings.time or float("inf")))
        reducer = reduction = estimated = None
        try:
            with open_runtime(settings.workers, settings.ray, checkpoint) as runtime:
                began = time.monotonic()
                reducer = Reducer(training, crew, runtime, "", seconds, self._between(0, share))
                reduction = reducer.run()
                if folds:
                    left = settings.time and max(began + settings.time - time.monotonic(), 1e-3)
                    estimated = estimate(training, crew, runtime, left, self._between(share, 1))
            why = (
                "the table is too small to hold rows out" if settings.estimate else "not asked for"
            )
            return self._result(reduction, estimated, None if estimated else why)
        except BaseException as error:
            if reducer and not reduction and not isinstance(error, InputError):
                reduction = reducer.best_so_far()
            best = None
            with suppress(InputError):  # the classifier may be what failed
                best = reduction and self._result(reduction, None, CUT_SHORT, False)
            vars(error)["result"] = best
            raise

    def _between(self, start: float, end: float) -> Callable[[str, float], None] | None:
        tell = self._progress
        return tell and (lambda doing, share: tell(doing, start + share * (end - start)))

    def _result(
        self, reduction: Reduction, cost: Estimate | None, why: str | None, finished: bool = True
    ) -> Result:
        origin = Origin(self.source, self.training, self.crew, reduction)
        record = origin.record(
            cost,
            why_no_estimate=why,
            finished=finished,
            source=self.called,
            fingerprint=self.fingerprint,
            seconds=round(time.monotonic() - self._began, 2),
        )
        return Result(record, reduction.model, Layout.of(self.source.understood), origin)
