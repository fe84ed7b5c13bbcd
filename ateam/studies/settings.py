"""What an experiment's file holds."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import product
from math import prod
from pathlib import PurePath
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    model_validator,
)

from ateam.errors import InputError
from ateam.settings import Reading, Spec
from ateam.studies.checks import fault, faults_at
from ateam.studies.methods import FOR_RIVALS_TOO, SHARED, Method, Shared, Sweep, labelled
from ateam.studies.shorthand import label_of, spelt_out_data, spelt_out_method

MOST_VARIANTS = 10_000


class Used(BaseModel, extra="allow"):
    """A part, with its own settings beside it."""

    use: str


class DataSet(Reading):
    """A table, and how it is read."""

    name: str | None = None
    """What the tables call it, and what its file in the data folder is called."""
    source: str | None = None
    """A file, sklearn:NAME, or openml:NAME_OR_ID, which a copy in the data folder stands in for."""
    tested_folds: int | None = Field(None, ge=1)
    """Test only the first so many folds of this set."""
    optional: bool = False
    """Leave the set out, with a notice, if there is no copy of it."""

    @model_validator(mode="after")
    def _can_be_found(self) -> Self:
        if not (self.name or self.source):
            raise ValueError("a data set needs a name or a source")
        return self

    @property
    def label(self) -> str:
        file = PurePath(str(self.source).rpartition(":")[2])
        is_packed = file.suffix.lower() in (".gz", ".bz2", ".xz")
        return self.name or (PurePath(file.stem) if is_packed else file).stem


class Variant(NamedTuple):
    """A method at one point of its sweep, with the experiment's settings filled in."""

    label: str
    family: str
    """The method's own label."""
    point: dict[str, Any]
    """For each swept setting its number, or else its value's label."""
    method: Method


def _in_a_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple | range) else [value]


_DataEntry = Annotated[
    DataSet, BeforeValidator(spelt_out_data, json_schema_input_type=str | DataSet)
]
_MethodEntry = Annotated[
    Method,
    BeforeValidator(
        partial(spelt_out_method, settings=Method.model_fields),
        json_schema_input_type=str | Used | Method,
    ),
]
_Seed = Annotated[int, Field(ge=0, lt=2**31)]


class Experiment(Shared):
    """An experiment. A setting of the search given here holds for every method that searches."""

    title: str = "Experiment"
    """The heading of the summary."""
    data: Annotated[list[_DataEntry], Field(min_length=1), BeforeValidator(_in_a_list)]
    """The data sets: files, names in the data folder, sklearn:NAME or openml:NAME_OR_ID."""
    methods: Annotated[list[_MethodEntry], Field(min_length=1), BeforeValidator(_in_a_list)]
    """What is compared: ateam, full, a rival's name, an import path, or a method's settings."""
    classifiers: Annotated[list[Spec], Field(min_length=1), BeforeValidator(_in_a_list)] = Field(
        ["1nn"]
    )
    """Every method is run for each of these."""
    folds: int = Field(10, ge=2)
    """How many stratified folds each set is split into. All methods share them."""
    repeats: int = Field(1, ge=1, le=1000)
    """How often the sets are split anew."""
    fold_seed: _Seed = 0
    """Seeds the first split; each repeat adds one."""
    seeds: Annotated[list[_Seed], Field(min_length=1), BeforeValidator(_in_a_list)] = Field([0])
    """Every method is run with each of these in every fold."""
    sweep: Sweep = Field({})
    """Settings to vary in every method that they bear on. See a method's `sweep`."""
    data_folder: str | None = None
    """Where named data sets lie. Default: beside this file."""
    workers: int | None = Field(None, ge=1)
    """How many cells run at once. Default: one for each core."""
    ray: str | None = None
    """Run the cells on Ray: local (started for this run), auto, or a cluster's address."""

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        for key in self.sweep:
            if not any(key in self._sweep_for(method) for method in self.methods):
                raise fault("no method searches; give a rival a sweep of its own", "sweep", key)
        for at, method in enumerate(self.methods):
            with faults_at("methods", at):
                filled = self._filled(method)
            filled.check_sweep(self._sweep_for(method))
            if method.searches == "none" and "search" not in method.sweep:
                for name in method.given | method.sweep:
                    if name in SHARED and name not in FOR_RIVALS_TOO:
                        why = "this method does not search; give it `search`, or drop this"
                        raise fault(why, "methods", at, name)
        _check_distinct("data", [[each.label] for each in self.data])
        _check_distinct("classifiers", [[label_of(each)] for each in self.classifiers])
        _check_distinct("seeds", [[str(seed)] for seed in self.seeds])
        _check_distinct("methods", [[each.label for each in own] for own in self.variants])
        return self

    @cached_property
    def variants(self) -> list[list[Variant]]:
        """Of each method."""
        found = []
        for at, method in enumerate(self.methods):
            with faults_at("methods", at):
                found.append(list(self._swept(method)))
        return found

    def _filled(self, method: Method) -> Method:
        shared = {name: value for name, value in self.given.items() if name in (*SHARED, "sites")}
        values: dict[str, Any] = shared | method.given | {"sweep": {}}
        if self.sites and method.sites:
            values["sites"] = shared["sites"] | values["sites"]
        return Method.of(**values)

    def _sweep_for(self, method: Method) -> Sweep:
        """What bears on a method, of the experiment's sweep."""
        return {
            key: values
            for key, values in self.sweep.items()
            if method.searches != "none" or key.partition(".")[0] in FOR_RIVALS_TOO
        }

    def _swept(self, method: Method) -> Iterator[Variant]:
        sweep = self._sweep_for(method) | method.sweep
        if prod(map(len, sweep.values())) > MOST_VARIANTS:
            raise InputError(f"its sweep has more than {MOST_VARIANTS:,} combinations")
        filled = self._filled(method)
        for chosen in product(*map(labelled, sweep.values())):
            point = {key: label for key, (label, _) in zip(sweep, chosen, strict=True)}
            changes = {key: value for key, (_, value) in zip(sweep, chosen, strict=True)}
            shown = ", ".join(f"{key}={label}" for key, label in point.items())
            label = f"{method.label} ({shown})" if point else method.label
            yield Variant(label, method.label, point, filled.changed(changes))


def _check_distinct(setting: str, labels: list[list[str]]) -> None:
    seen = set()
    for at, own in enumerate(labels):
        for label in own:
            if label in seen:
                hint = "; give each a `name`" if setting in ("data", "methods") else ""
                raise fault(f"there are two called {label!r}{hint}", setting, at)
            seen.add(label)
