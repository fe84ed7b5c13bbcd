"""A method with one classifier and one seed: from a training fold to a model."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from ateam.baselines import column_method, row_method
from ateam.memory.selection import Selection
from ateam.reduction.crew import Crew
from ateam.reduction.model import Model
from ateam.reduction.reducer import Reducer
from ateam.reduction.training import Training
from ateam.results.fingerprint import settings_as_json
from ateam.settings import Settings, Spec
from ateam.studies.settings import SHARED, Method
from ateam.tables.table import Table
from ateam.team.runtime import open_runtime
from ateam.team.search import Step


class Trained(NamedTuple):
    model: Model
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Recipe:
    """Holds only what bears on the answer, so that equal recipes give equal results."""

    rivals: tuple[tuple[Literal["rows", "columns"], Spec], ...]
    """In the order in which they choose."""
    searches: bool
    settings: Settings

    @classmethod
    def of(cls, method: Method, classifier: Spec, seed: int) -> Self:
        searches = method.searches != "none"
        settings = {name: getattr(method, name) for name in (SHARED if searches else ["scaling"])}
        if searches:
            settings["search"] = method.searches
        kinds: tuple[Literal["rows", "columns"], ...] = ("columns", "rows")
        chain = [(kind, getattr(method, kind)) for kind in kinds]
        rivals = [each for each in chain if each[1] is not None]
        return cls(
            tuple(rivals if method.first == "columns" else reversed(rivals)),
            searches,
            Settings.of(**settings, classifier=classifier, seed=seed),
        )

    def as_json(self) -> dict[str, Any]:
        names = (*SHARED, "search") if self.searches else ("scaling",)
        settings = {name: getattr(self.settings, name) for name in (*names, "classifier", "seed")}
        rivals = {"rivals": [{kind: spec} for kind, spec in self.rivals]}
        return settings_as_json((rivals | settings).items())

    def train(self, table: Table) -> Trained:
        """Everything is fitted here, encoding included, and `table` holds no test row."""
        settings, crew = self.settings, Crew(self.settings)
        if not self.searches:
            training = Training(table, settings)
            chosen = self._chosen_beforehand(training)
            return Trained(Model.of(training, chosen, crew.scalings[0], crew.classifier))
        if self.rivals:
            whole = Training(table, Settings(seed=settings.seed))
            chosen = self._chosen_beforehand(whole)
            table = whole.table.take(chosen.rows).take_columns(chosen.columns)
        with open_runtime(workers=1) as runtime:
            found = Reducer(Training(table, settings), crew, runtime, seconds=settings.time).run()
        return Trained(found.model, found.other_steps + found.steps)

    def _chosen_beforehand(self, training: Training) -> Selection:
        rows, columns = training.all_rows, np.arange(len(training.table.columns))
        rng = np.random.default_rng(self.settings.seed)
        for kind, spec in self.rivals:
            left = training.encoded(rows, self.settings.scaling or "min-max").take_columns(columns)
            if kind == "rows":
                rows = rows[row_method(spec).select_rows(left, rng)]
            else:
                columns = columns[column_method(spec).select_columns(left, rng)]
                columns = np.union1d(columns, training.limits.required_columns)
        return Selection(rows, columns)
