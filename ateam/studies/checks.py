"""Checks of the parts that an experiment names, with errors that lead to their lines."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import ValidationError

from ateam.baselines import column_method, row_method
from ateam.classifiers import classifier_from
from ateam.clustering import clustering_from
from ateam.errors import InputError
from ateam.reduction.crew import Crew
from ateam.settings import Settings

BUILDERS: dict[str, Callable[[Any], object]] = {
    "rows": row_method,
    "columns": column_method,
    "classifier": classifier_from,
    "classifiers": classifier_from,
    "clustering": clustering_from,
}
LISTS = ("agents", "constructors", "stop", "classifiers")
PARTS = {*BUILDERS, *LISTS, "evaluator", "pick", "replace", "metric"}


def check_parts(setting: str, value: Any) -> None:
    """Build whatever a setting names, so that a mistake shows before any cell runs."""
    if setting not in PARTS or value is None:
        return
    for at, spec in enumerate(value if setting in LISTS else [value]):
        try:
            if setting in BUILDERS:
                BUILDERS[setting](spec)
            else:
                Crew(Settings.of(**{setting: [spec] if setting in LISTS else spec}))
        except InputError as error:
            keys = map(str, spec if isinstance(spec, Mapping) else ())
            named = [key for key in keys if f"{key!r}." in str(error) or f" {key}: " in str(error)]
            raise fault(str(error), *[at] * (setting in LISTS), *named[:1]) from None


def fault(message: str, *place: str | int) -> ValidationError:
    """For a validator to raise about a place within the value that it was given."""
    context = {"error": ValueError(message)}
    return ValidationError.from_exception_data(
        "experiment", [{"type": "value_error", "loc": place, "input": None, "ctx": context}]
    )


@contextmanager
def faults_at(*place: str | int) -> Iterator[None]:
    """Within a validator, lay any InputError at this place."""
    try:
        yield
    except InputError as error:
        raise fault(str(error).removeprefix("Bad settings: "), *place) from None
