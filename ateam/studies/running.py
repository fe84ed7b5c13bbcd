"""`ateam.run_experiment`: run the cells that a folder lacks, and write its tables."""

import shutil
import time
from collections.abc import Mapping
from os import PathLike
from typing import Any

from ateam.errors import InputError, was_interrupt
from ateam.logs import log
from ateam.reduction.reducer import Progress
from ateam.results.folder import ResultFolder
from ateam.results.reporting import add_report
from ateam.studies.cells import run_cell
from ateam.studies.journal import Journal
from ateam.studies.plan import Config, Plan, Planned
from ateam.studies.record import CELLS, FILES, Measures
from ateam.studies.recording import write_results
from ateam.studies.study import Study, read_study
from ateam.team.runtime import open_runtime


def run_experiment(
    config: Config,
    out: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    overrides: Mapping[str, Any] | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Study:
    """Run an experiment into the folder `out`: what `ateam run` does.

    `config` is a YAML file or a dict of the same settings (see docs/experiments.md), and
    `overrides`, whose keys may be dotted, win over it. `data` is the folder of named data sets.
    Cells that `out` already holds are not run again, unless `overwrite` is given. A cell that
    fails raises nothing: see `record.failed`.
    """
    began, plan = time.monotonic(), Plan(config, overrides, data)
    inputs = [plan.file, *(source for _, source in plan.sources)]
    with ResultFolder(out, FILES, inputs, overwrite, resume=True) as folder:
        cells = [cell for each, source in plan.sources for cell in plan.cells(each, source)]
        journal = Journal(folder)
        reused = sum(cell.key in journal.cells for cell in cells)
        try:
            failures = _run_missing(plan, cells, journal, progress)
            with folder.publishing() as staged:
                answers: dict[str, Measures | str] = {**journal.cells, **failures}
                seconds = round(time.monotonic() - began, 2)
                write_results(staged, plan, cells, answers, reused=reused, seconds=seconds)
                shutil.copyfile(journal.path, staged / CELLS)
                add_report(staged)
        except BaseException as error:
            if saved := sum(cell.key in journal.cells for cell in cells):
                error.add_note(f"{saved} of {len(cells)} cells are saved. Run it again to go on.")
            raise
    return read_study(out)


def _run_missing(
    plan: Plan, cells: list[Planned], journal: Journal, progress: Progress | None
) -> dict[str, str]:
    """Why each cell that failed did so, by its key. Equal cells under two names run once."""
    missing = list({cell.key: cell for cell in cells if cell.key not in journal.cells}.values())
    failures: dict[str, str] = {}
    if not missing:
        return failures
    with open_runtime(plan.experiment.workers, plan.experiment.ray) as runtime:
        for data in {each.cell.data for each in missing}:
            runtime.share(data)
        ended = runtime.tasks(run_cell, [each.cell for each in missing])
        for count, (index, answer) in enumerate(ended, 1):
            place, key, _ = missing[index]
            if isinstance(answer, Measures):
                journal.add(key, answer)
                log("cell", **vars(place), score=round(answer.score, 4))
            elif was_interrupt(answer):
                raise KeyboardInterrupt
            else:
                kind = "" if isinstance(answer, InputError) else f"{type(answer).__name__}: "
                failures[key] = f"{kind}{answer}".strip()
                log("cell failed", **vars(place), error=failures[key])
            if progress:
                progress(f"cell {count} of {len(missing)}", count / len(missing))
    return failures
