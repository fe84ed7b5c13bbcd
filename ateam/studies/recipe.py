"""A method with one classifier and one seed: from a training fold to a classifier."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from ateam.baselines import column_method, row_method
from ateam.classifiers import Fitted
from ateam.memory.selection import Selection
from ateam.reduction.crew import Crew
from ateam.reduction.limits import limits_of
from ateam.reduction.model import Model
from ateam.reduction.reducer import Reducer, Reduction
from ateam.reduction.training import Training
from ateam.results.fingerprint import settings_as_json
from ateam.settings import Settings, Spec
from ateam.sites.scoring import answered
from ateam.sites.settings import ALL_DATA, META_LEARNING, OURS, SiteSettings
from ateam.sites.simulation import dealt_out, simulate
from ateam.studies.methods import SHARED, Method, Sites
from ateam.tables.encoded import EncodedTable
from ateam.tables.table import Table
from ateam.team.runtime import open_runtime


class Tried(NamedTuple):
    """A trained classifier, and the test rows in the form in which it is asked about them."""

    fitted: Fitted
    test: EncodedTable
    facts: dict[str, Any]
    """Those of the cell's Measures that training settles."""


@dataclass(frozen=True)
class Recipe:
    """Holds only what bears on the answer, so that equal recipes give equal results."""

    rivals: tuple[tuple[Literal["rows", "columns"], Spec], ...]
    """In the order in which they choose."""
    searches: bool
    settings: Settings
    sites: Sites | None

    @classmethod
    def of(cls, method: Method, classifier: Spec, seed: int) -> Self:
        searches = method.searches != "none"
        settings = {name: getattr(method, name) for name in (SHARED if searches else ["scaling"])}
        if searches:
            settings["search"] = method.searches
        kinds: tuple[Literal["rows", "columns"], ...] = ("columns", "rows")
        chain = [(kind, getattr(method, kind)) for kind in kinds]
        rivals = [each for each in chain if each[1] is not None]
        recipe = cls(
            tuple(rivals if method.first == "columns" else reversed(rivals)),
            searches,
            Settings.of(**settings, classifier=classifier, seed=seed),
            method.sites,
        )
        if method.sites:
            recipe._site_settings(method.sites)  # raises if they do not fit together
        return recipe

    def as_json(self) -> dict[str, Any]:
        names = (*SHARED, "search") if self.searches else ("scaling",)
        settings = {name: getattr(self.settings, name) for name in (*names, "classifier", "seed")}
        rivals = [{kind: spec} for kind, spec in self.rivals]
        sites = self.sites and self.sites.model_dump()
        return settings_as_json(({"rivals": rivals, "sites": sites} | settings).items())

    @property
    def has_limits(self) -> bool:
        return bool(self.settings.max_rows or self.settings.max_columns or self.sites)

    def check_limits(self, train: Table) -> None:
        """Raises an InputError for limits that cannot be kept, as far as counts can tell."""
        settings, rivals = self.settings, dict(self.rivals)
        # A rival may bring the table within a limit that the search alone could not keep.
        if "columns" in rivals:
            settings = settings.but(max_columns=None)
        if "rows" in rivals and settings.search == "columns":
            settings = settings.but(max_rows=None)
        limits_of(train, settings)
        sites = self.sites
        if sites and (settings.max_rows or settings.max_columns or sites.count > len(train)):
            with dealt_out(train, sites.count, self._site_settings(sites), sites.skew):
                pass

    def apply(self, train: Table, test: Table) -> Tried:
        """Everything is fitted on `train`, encoding included."""
        if self.sites:
            return self._apply_at_sites(self.sites, train, test)
        found = self._reduce(train)
        steps, (n_rows, n_columns) = found.other_steps + found.steps, found.model.kept.values.shape
        facts = {
            "rows": n_rows,
            "columns": n_columns,
            "jobs": len(steps),
            "work": sum(int(step.work) for step in steps),
            "search_cost": found.steps[-1].best_cost if found.steps else None,
        }
        return Tried(found.model.fitted, found.model.encode(test), facts)

    def _reduce(self, table: Table) -> Reduction:
        settings, crew = self.settings, Crew(self.settings)
        if not self.searches:
            training = Training(table, settings)
            chosen = self._chosen_beforehand(training)
            return Reduction(Model.of(training, chosen, crew.scalings[0], crew.classifier))
        if self.rivals:
            whole = Training(table, Settings(seed=settings.seed))
            chosen = self._chosen_beforehand(whole)
            table = whole.table.take(chosen.rows).take_columns(chosen.columns)
        with open_runtime(workers=1) as runtime:
            return Reducer(Training(table, settings), crew, runtime, seconds=settings.time).run()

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

    def _site_settings(self, sites: Sites) -> SiteSettings:
        whole_tables = ALL_DATA if sites.combine in (None, "pool") else META_LEARNING
        method = OURS if self.searches else dict(self.rivals).get("rows", whole_tables)
        own = {"method": method, "columns": sites.columns, "combine": sites.combine, "workers": 1}
        return SiteSettings.of(**dict(self.settings) | own)

    def _apply_at_sites(self, sites: Sites, train: Table, test: Table) -> Tried:
        learnt = simulate(train, sites.count, self._site_settings(sites), sites.skew)
        facts = {"rows": learnt.rows, "columns": len(learnt.kept_columns), "bytes": learnt.bytes}
        return Tried(*answered(learnt.predict_proba(test.values), test), facts)
