"""What an experiment's file holds."""

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from itertools import product
from math import prod
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from ateam.config import overridden
from ateam.errors import InputError
from ateam.settings import Reading, Settings, Spec, Strict
from ateam.studies.checks import blaming, check_parts, fault
from ateam.studies.shorthand import label_of, spelt_out_data, spelt_out_method

MOST_VARIANTS = 10_000
_NOT_SHARED = (*Reading.model_fields, "classifier", "seed", "search", "estimate", "workers", "ray")
SHARED = tuple(name for name in Settings.model_fields if name not in _NOT_SHARED)
"""The settings of `ateam reduce` that a method takes, and an experiment for all its methods."""

Sweep = dict[str, Any]


class _Checked(Strict):
    @field_validator("*")
    @classmethod
    def _parts_exist(cls, value: Any, info: ValidationInfo) -> Any:
        check_parts(str(info.field_name), value)
        return value

    @property
    def given(self) -> dict[str, Any]:
        """The settings that were not left to their defaults."""
        return {name: value for name, value in self if name in self.model_fields_set}


if TYPE_CHECKING:
    _Shared = _Checked
else:
    _fields = {name: Settings.model_fields[name] for name in SHARED}
    _Shared = create_model(
        "Shared", __base__=_Checked, **{name: (at.annotation, at) for name, at in _fields.items()}
    )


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
        return self.name or (PurePath(file.stem) if file.suffix == ".gz" else file).stem


class Method(_Shared):
    """A way to reduce a training fold: rivals that choose beforehand, and then the search."""

    name: str | None = Field(None, coerce_numbers_to_str=True)
    """What the tables call it. Default: after its parts."""
    rows: Spec = None
    """A rival that chooses rows, or an imbalanced-learn sampler."""
    columns: Spec = None
    """A rival that chooses columns, or a scikit-learn selector."""
    first: Literal["columns", "rows"] = "columns"
    """Which of the two rivals goes first."""
    search: Literal["both", "rows", "columns", "none"] | None = None
    """What the team searches. Default: nothing after a rival, else both."""
    classifier: Spec = None
    """A classifier for this method alone, in place of the experiment's."""
    sweep: Sweep = Field({})
    """For each setting to vary, its values: a list, or `label: value`. All combinations run."""

    @model_validator(mode="after")
    def _sweep_is_sound(self) -> Self:
        self.check_sweep(self.sweep)
        return self

    @property
    def searches(self) -> str:
        return self.search or ("both" if self.rows is None and self.columns is None else "none")

    @property
    def label(self) -> str:
        chain = [self.columns, self.rows][:: 1 if self.first == "columns" else -1]
        parts = [label_of(part) for part in chain if part is not None]
        return self.name or " + ".join(parts + ["ateam"] * (self.searches != "none")) or "full"

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy without its sweep. The keys of `changes` may be dotted."""
        values = self.given | {"sweep": {}}
        for key, value in changes.items():
            values = overridden(values, tuple(key.replace("-", "_").split(".")), value)
        return self.of(**values)

    def check_sweep(self, sweep: Sweep) -> None:
        for key, values in sweep.items():
            place = "sweep", key, key.partition(".")[2]  # as a rival's shorthand has it
            if not (values and isinstance(values, list | tuple | Mapping)):
                raise fault("give the values to try, as a list", *place)
            for _, value in _labelled(values):
                with blaming(*place):
                    self.changed({key: value})


class Variant(NamedTuple):
    """A method at one point of its sweep, with the experiment's settings filled in."""

    label: str
    family: str
    """The method's own label."""
    point: dict[str, Any]
    """For each swept setting its number, or else its value's label."""
    method: Method


def _listed(value: Any) -> Any:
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


class Experiment(_Shared):
    """An experiment. A setting of the search given here holds for every method that searches."""

    title: str = "Experiment"
    """The heading of the summary."""
    data: Annotated[list[_DataEntry], Field(min_length=1), BeforeValidator(_listed)]
    """The data sets: files, names in the data folder, sklearn:NAME or openml:NAME_OR_ID."""
    methods: Annotated[list[_MethodEntry], Field(min_length=1), BeforeValidator(_listed)]
    """What is compared: ateam, full, a rival's name, an import path, or a method's settings."""
    classifiers: Annotated[list[Spec], Field(min_length=1), BeforeValidator(_listed)] = Field(
        ["1nn"]
    )
    """Every method is run for each of these."""
    folds: int = Field(10, ge=2)
    """How many stratified folds each set is split into. All methods share them."""
    repeats: int = Field(1, ge=1, le=1000)
    """How often the sets are split anew."""
    fold_seed: _Seed = 0
    """Seeds the first split; each repeat adds one."""
    seeds: Annotated[list[_Seed], Field(min_length=1), BeforeValidator(_listed)] = Field([0])
    """Every method is run with each of these in every fold."""
    sweep: Sweep = Field({})
    """Settings to vary in every method that searches. See a method's `sweep`."""
    data_folder: str | None = None
    """Where named data sets lie. Default: beside this file."""
    workers: int | None = Field(None, ge=1)
    """How many cells run at once. Default: one for each core."""
    ray: str | None = None
    """Run the cells on Ray: local (started for this run), auto, or a cluster's address."""

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.sweep and all(method.searches == "none" for method in self.methods):
            raise fault("no method searches; give a rival a sweep of its own", "sweep")
        for at, method in enumerate(self.methods):
            if method.searches != "none":
                self._filled(method).check_sweep(self.sweep)
            elif "search" not in method.sweep:
                for name in (name for name in method.given | method.sweep if name in SHARED):
                    if name != "scaling":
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
            with blaming("methods", at):
                found.append(list(self._swept(method)))
        return found

    def _filled(self, method: Method) -> Method:
        shared = {name: value for name, value in self.given.items() if name in SHARED}
        return Method.of(**shared | method.given | {"sweep": {}})

    def _swept(self, method: Method) -> Iterator[Variant]:
        sweep = (self.sweep if method.searches != "none" else {}) | method.sweep
        if prod(map(len, sweep.values())) > MOST_VARIANTS:
            raise InputError(f"its sweep has more than {MOST_VARIANTS:,} combinations")
        filled = self._filled(method)
        for chosen in product(*map(_labelled, sweep.values())):
            point = {key: label for key, (label, _) in zip(sweep, chosen, strict=True)}
            changes = {key: value for key, (_, value) in zip(sweep, chosen, strict=True)}
            shown = ", ".join(f"{key}={label}" for key, label in point.items())
            label = f"{method.label} ({shown})" if point else method.label
            yield Variant(label, method.label, point, filled.changed(changes))


def _labelled(values: Any) -> list[tuple[Any, Any]]:
    if isinstance(values, Mapping):
        return [(str(label), value) for label, value in values.items()]
    return [(each if isinstance(each, int | float) else label_of(each), each) for each in values]


def _check_distinct(setting: str, labels: list[list[str]]) -> None:
    seen = set()
    for at, own in enumerate(labels):
        for label in own:
            if label in seen:
                hint = "; give each a `name`" if setting in ("data", "methods") else ""
                raise fault(f"there are two called {label!r}{hint}", setting, at)
            seen.add(label)
