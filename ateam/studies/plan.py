"""From an experiment's file to its cells, each with a key that says what it depends on."""

from collections.abc import Iterator, Mapping
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ateam.config import read_config
from ateam.errors import InputError
from ateam.metrics import check_metric
from ateam.results.fingerprint import hash_of
from ateam.settings import Spec
from ateam.studies.cells import Cell
from ateam.studies.data import Folded, folded, locate
from ateam.studies.keys import digest, own_code, versions, with_named_code
from ateam.studies.recipe import Recipe
from ateam.studies.record import DataFacts, Place
from ateam.studies.settings import DataSet, Experiment, Variant
from ateam.studies.shorthand import label_of
from ateam.tables.sources import open_source
from ateam.wording import first_few

Config = str | PathLike[str] | Mapping[str, Any]
MOST_CELLS = 10**6
MOST_NAMED = 5


class Planned(NamedTuple):
    place: Place
    key: str
    cell: Cell


class Plan:
    """A checked experiment. Its data sets are found at once, and read when cells are asked for."""

    def __init__(
        self,
        config: Config,
        overrides: Mapping[str, Any] | None = None,
        data: str | PathLike[str] | None = None,
    ) -> None:
        self.file = None if isinstance(config, Mapping) else Path(config).expanduser()
        given = {**(config if isinstance(config, Mapping) else {}), **(overrides or {})}
        self.experiment = experiment = read_config(self.file, Experiment, given)
        self.metric = check_metric(dict(experiment)["metric"])
        self.variants = [variant for own in experiment.variants for variant in own]
        self.versions = versions()
        home = self.file.parent if self.file else Path()
        folder = Path(data or home / Path(experiment.data_folder or "").expanduser()).expanduser()
        if not folder.is_dir():
            raise InputError(f"There is no data folder {folder}.")
        found = [(each, locate(each, home, folder)) for each in experiment.data]
        self.sources = [(each, source) for each, source in found if source]
        self.notices = [
            f"The data set {each.label} is left out: there is no copy of it."
            for each, source in found
            if not source
        ]
        self.facts: dict[str, DataFacts] = {}
        """Of each set that has been read."""
        self._left_out: dict[str, dict[str, str]] = {}
        """For each such set, the variants whose limits it cannot keep, and why."""
        self._recipes = self._all_recipes()
        if not self.sources:
            raise InputError(f"None of the data sets is in {folder}.")
        if (count := sum(self.count(each) for each, _ in self.sources)) > MOST_CELLS:
            raise InputError(f"{count:,} cells are more than the limit of {MOST_CELLS:,}.")

    def classifiers_of(self, variant: Variant) -> list[Spec]:
        own = variant.method.classifier
        return self.experiment.classifiers if own is None else [own]

    def tested_folds(self, data: DataSet) -> int:
        return min(data.tested_folds or self.experiment.folds, self.experiment.folds)

    def count(self, data: DataSet) -> int:
        """How many cells a set has; until it has been read, at most."""
        left_out = self._left_out.get(data.label, {})
        variants = (variant for variant in self.variants if variant.label not in left_out)
        methods = sum(map(len, map(self.classifiers_of, variants)))
        runs = self.experiment.repeats * len(self.experiment.seeds)
        return methods * runs * self.tested_folds(data)

    def cells(self, data: DataSet, source: str) -> Iterator[Planned]:
        table, facts = self._read(data, source)
        folds = list(product(range(self.experiment.repeats), range(facts.tested_folds)))
        left_out = self._left_out[data.label] = self._impossible(table, folds)
        self._tell_of(left_out, data)
        recipes = [each for each in self._recipes if each[0]["method"] not in left_out]
        for repeat, fold in folds:
            split = digest(facts.hash, table.split(repeat, fold).test.tobytes().hex())
            for names, recipe, method in recipes:
                place = Place(data=facts.name, repeat=repeat, fold=fold, **names)
                cell = Cell(table, repeat, fold, recipe, self.metric)
                yield Planned(place, digest(split, method), cell)

    def _impossible(self, table: Folded, folds: list[tuple[int, int]]) -> dict[str, str]:
        """The variants whose limits some training fold cannot keep, and why."""
        limited = {names["method"]: each for names, each, _ in self._recipes if each.has_limits}
        found = {}
        for fold in folds if limited else ():
            train = table.table.take(table.split(*fold).train)
            for label, recipe in list(limited.items()):
                try:
                    recipe.check_limits(train)
                except InputError as error:
                    found[label] = str(error)
                    del limited[label]
        return found

    def _tell_of(self, left_out: Mapping[str, str], data: DataSet) -> None:
        """A sweep may reach beyond what a set allows, but some point of it has to run."""
        for own in self.experiment.variants:
            if labels := [variant.label for variant in own if variant.label in left_out]:
                why = f"on the data set {data.label}: {left_out[labels[-1]]}"
                if len(labels) == len(own):
                    raise InputError(f"The method {labels[-1]} cannot run {why}")
                self.notices.append(f"Left out {first_few(labels, MOST_NAMED)} {why}")

    def _all_recipes(self) -> list[tuple[dict[str, Any], Recipe, str]]:
        found, common = [], (self.metric, self.versions, own_code())
        for variant in self.variants:
            for classifier, seed in product(self.classifiers_of(variant), self.experiment.seeds):
                recipe = Recipe.of(variant.method, classifier, seed)
                names = {"method": variant.label, "classifier": label_of(classifier), "seed": seed}
                found.append((names, recipe, digest(with_named_code(recipe.as_json()), common)))
        return found

    def _read(self, data: DataSet, source: str) -> tuple[Folded, DataFacts]:
        try:
            table = open_source(source, data).understood.table
            folds = folded(table, self.experiment)
        except InputError as error:
            raise InputError(f"The data set {data.label}: {error}") from None
        self.facts[data.label] = facts = DataFacts(
            name=data.label,
            source=Path(source).name,
            rows=len(table),
            columns=len(table.columns),
            classes=len(table.classes),
            tested_folds=self.tested_folds(data),
            hash=hash_of(table),
        )
        return folds, facts
