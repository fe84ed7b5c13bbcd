"""What a reduction's result.json holds. A key added after format 1 needs a default."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, PlainSerializer

from ateam.reduction.estimate import Estimate
from ateam.results.files import FORMAT, RECORD, read_json, reading
from ateam.results.frontier import FrontierPoint


class Stored(BaseModel):
    """Ignores the keys that a later release adds."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Shape(Stored):
    rows: int
    columns: int
    classes: int
    target: str


class Contribution(Stored):
    jobs: int
    improvements: int


class History(Stored):
    """The final search, with an entry in each list for each job. None is an infinite cost."""

    agent: list[str]
    cost: list[float | None]
    best_cost: list[float | None]
    work: list[int]
    improved: list[bool]


class Record(Stored):
    """docs/results.md explains each key."""

    format: int = FORMAT
    kind: Literal["reduction"] = "reduction"
    version: str
    finished: bool
    source: str | None
    table: Shape
    target_basis: str = ""
    rows: list[int]
    columns: list[str]
    classifier: str
    metric: str
    scaling: str
    estimate: Estimate | None
    why_no_estimate: str | None
    search_score: float | None
    search_score_note: str = "Optimistic: measured on the rows that the search saw."
    frontier: list[Annotated[FrontierPoint, PlainSerializer(FrontierPoint._asdict)]]
    agents: dict[str, Contribution]
    classes: list[str]
    class_counts: list[int]
    kept_class_counts: list[int]
    dropped_columns: list[str]
    set_aside: dict[str, str]
    notices: list[str]
    seconds: float
    settings: dict[str, Any]
    fingerprint: dict[str, Any]
    history: History
    files: dict[str, str] = {}


def read_record(folder: Path) -> Record:
    """A saved reduction's record. Reading it builds no classifier and runs no code."""
    stored = read_json(folder)
    with reading(folder, RECORD):
        return Record.model_validate(stored)
