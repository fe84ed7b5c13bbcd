"""Every setting, defined once for flags, YAML and Python. Imports nothing heavy."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WrapValidator

from ateam.decoding import WESTERN
from ateam.errors import InputError
from ateam.plugins import Plugin, explain


def _count_or_share(given: Any, as_number: Callable[[Any], float]) -> int | float:
    expected = "give a whole count, or a share such as 0.1"
    try:
        limit = as_number(given)
    except ValidationError:
        raise ValueError(expected) from None
    if isinstance(given, bool) or (limit > 1 and limit != int(limit)):
        raise ValueError(expected)
    is_share = limit < 1 or (limit == 1 and "." in str(given))  # as in scikit-learn, 1.0 is all
    return float(limit) if is_share else int(limit)


def count_of(limit: float, total: int) -> int:
    """How many of `total` a Limit allows: at least one, and a share is rounded down."""
    is_share = isinstance(limit, float) and limit <= 1
    return min(total, max(1, int(limit * total + 1e-9 if is_share else limit)))


def listed(names: Any) -> Any:
    if names is None:  # a YAML list whose items are all commented out
        return ()
    return (names,) if isinstance(names, str | int | Mapping | Plugin | type) else names


_SIZED = Field(gt=0, lt=2**53)
Limit = Annotated[Annotated[int, _SIZED] | Annotated[float, _SIZED], WrapValidator(_count_or_share)]
ColumnName = str | int
ColumnNames = Annotated[tuple[ColumnName, ...], BeforeValidator(listed)]
Effort = Literal["fast", "normal", "thorough"]
Scaling = Literal["min-max", "standard", "quantile", "as-given"]
Spec = Any
"""A name, an import path, `{use: ..., field: value}`, or in Python the object itself."""
Specs = Annotated[tuple[Spec, ...], Field(min_length=1), BeforeValidator(listed)]


class Strict(BaseModel):
    """Settings that refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @classmethod
    def of(cls, **values: Any) -> Self:
        """Validate `values`, raising an InputError that names what is wrong."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise InputError(f"Bad settings: {explain(error, cls.model_fields)}") from None

    def but(self, **changes: Any) -> Self:
        """A validated copy with some settings changed."""
        given = {name: getattr(self, name) for name in self.model_fields_set}
        return self.of(**given | changes)


class Reading(Strict):
    """How a table is understood. A column is given by its name or its 1-based position."""

    target: ColumnName | None = None
    """The column to predict. Default: the one that the file declares, else the last."""
    keep: ColumnNames = ()
    """Columns that every selection keeps."""
    ignore: ColumnNames = ()
    """Columns to leave out."""
    categorical: ColumnNames = ()
    """Columns to read as categories, though they hold numbers or many different texts."""
    groups: ColumnName | None = None
    """A column, such as a patient's id, whose rows stay on one side of every split."""
    sheet: str | int | None = None
    """A workbook's sheet, by name or 1-based position. Default: the first that holds a table."""
    encoding: str = WESTERN
    """The code page of a text file that is not Unicode."""


class Settings(Reading):
    """How a table is reduced."""

    classifier: Spec = "1nn"
    """The classifier to reduce for: a preset (see `ateam list`) or an import path."""
    metric: str = "accuracy"
    """accuracy, balanced_accuracy, f1_macro, or any other scikit-learn scorer's name."""
    max_rows: Limit | None = None
    """Keep at most this many rows (or this share, up to 1.0). Default: chosen by validation."""
    max_columns: Limit | None = None
    """Keep at most this many columns (or this share, up to 1.0)."""
    min_per_class: int = Field(1, ge=1)
    """Keep at least this many rows of each class, or all of a smaller class."""
    tolerance: float | None = Field(None, ge=0, le=1)
    """Score to give up for a smaller size. Default: a fifth of the best error, 0.001 to 0.01."""
    effort: Effort = "normal"
    """How much work the search does."""
    time: float | None = Field(None, gt=0)
    """Stop searching after about this many seconds. The answer then no longer repeats."""
    seed: int = Field(0, ge=0)
    """The same seed gives the same answer, on any number of workers."""
    estimate: bool = True
    """Score the whole procedure on rows that it did not see."""
    workers: int | None = Field(None, ge=1)
    """Threads, or Ray actors. Default: one for each core."""
    ray: str | None = None
    """Run on Ray: local (started for this run), auto, or a cluster's address."""

    search: Literal["both", "rows", "columns"] = "both"
    """What to reduce."""
    scaling: Scaling | None = None
    """How numbers are scaled. Default: chosen from the training rows."""
    bar_suspects: bool = False
    """Never keep a row that looks mislabelled."""
    loss: Literal["smooth", "errors"] = "smooth"
    """What the search lowers: a smooth loss plus a price for size, or the plain error count."""
    clustering: Spec = None
    """Cluster the rows (sc, ss, mss, kca). Default: each class is one cluster."""
    one_per_cluster: bool = True
    """With a clustering, keep exactly one row of each cluster."""
    evaluator: Spec = None
    """What scores a selection. Default: nearest for 1nn, else refit."""

    agents: Specs | None = None
    """The agents that improve selections. Default: the built-in team."""
    constructors: Specs | None = None
    """What builds the first selections. Default: the built-in ones in turn."""
    population: int | None = Field(None, ge=1)
    """How many selections the final search's population holds. Default: set by `effort`."""
    pick: Spec = "random"
    """Which selection a job starts from."""
    replace: Spec = "worst"
    """Which selection a job's result replaces."""
    stop: Specs | None = None
    """Rules that end the final search; the first one met does. Default: set by `effort`."""
    window: int = Field(4, ge=1)
    """How many jobs of one population run at once. A wide window searches worse."""
    islands: int = Field(1, ge=1)
    """Populations in the final search, which pass on their best selections."""
    order: Literal["numbered", "arrival"] = "numbered"
    """Apply results in job order, which repeats, or as they arrive, which never waits."""
