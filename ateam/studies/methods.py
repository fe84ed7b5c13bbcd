"""A method as an experiment's file gives it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from ateam.config import overridden
from ateam.settings import Reading, Settings, Spec, Strict
from ateam.sites.settings import Combination
from ateam.studies.checks import check_parts, fault, faults_at
from ateam.studies.shorthand import label_of

_NOT_SHARED = (*Reading.model_fields, "classifier", "seed", "search", "estimate", "workers", "ray")
SHARED = tuple(name for name in Settings.model_fields if name not in _NOT_SHARED)
"""The settings of `ateam reduce` that a method takes, and an experiment for all its methods."""

FOR_RIVALS_TOO = ("scaling", "sites")
"""The settings that bear on a method that does not search."""

Sweep = dict[str, Any]


class Sites(Strict):
    """The training fold is dealt out to sites, each of which applies the method to its part."""

    count: int = Field(3, ge=2)
    """How many sites."""
    skew: float = Field(0, ge=0, le=1)
    """The share of each class that goes to its home site, rather than evenly to all."""
    columns: Literal["vote", "exchange", "own"] = "vote"
    """Agree on columns by a vote at the end or by exchange during the search, or keep one's own."""
    combine: Combination | None = None
    """Pool the kept rows, or combine a classifier for each site. Default: pool, if possible."""


_SitesEntry = Annotated[
    Sites | None,
    BeforeValidator(
        lambda given: {"count": given} if isinstance(given, int) else given,
        json_schema_input_type=int | Sites | None,
    ),
]


class _Checked(Strict):
    sites: _SitesEntry = None
    """Deal the training fold out to so many sites, or `{count, skew, columns, combine}`."""

    @field_validator("*")
    @classmethod
    def _parts_exist(cls, value: Any, info: ValidationInfo) -> Any:
        check_parts(str(info.field_name), value)
        return value

    @property
    def given(self) -> dict[str, Any]:
        """The settings that were not left to their defaults."""
        given = {name: value for name, value in self if name in self.model_fields_set}
        return given | ({"sites": self.sites.model_dump(exclude_unset=True)} if self.sites else {})


if TYPE_CHECKING:
    Shared = _Checked
else:
    _fields = {name: Settings.model_fields[name] for name in SHARED}
    Shared = create_model(
        "Shared", __base__=_Checked, **{name: (at.annotation, at) for name, at in _fields.items()}
    )


class Method(Shared):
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
        chained = self.rows is not None and self.searches != "none"
        if self.sites and (chained or self.columns is not None or self.searches == "columns"):
            why = "at sites, a method is one rival for rows, or a search that includes rows"
            raise fault(why, "sites")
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
        values: dict[str, Any] = self.given | {"sweep": {}}
        for key, value in changes.items():
            values = overridden(values, tuple(key.replace("-", "_").split(".")), value)
        return self.of(**values)

    def check_sweep(self, sweep: Sweep) -> None:
        for key, values in sweep.items():
            place = "sweep", key, key.partition(".")[2]  # as a rival's shorthand has it
            if not (values and isinstance(values, list | tuple | Mapping)):
                raise fault("give the values to try, as a list", *place)
            for _, value in labelled(values):
                with faults_at(*place):
                    self.changed({key: value})


def labelled(values: Any) -> list[tuple[Any, Any]]:
    if isinstance(values, Mapping):
        return [(str(label), value) for label, value in values.items()]
    return [(each if isinstance(each, int | float) else label_of(each), each) for each in values]
