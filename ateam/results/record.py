"""What a reduction's result.json holds. A key added after format 1 needs a default."""

from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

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


class CommonRecord(Stored):
    """The keys of every result that predicts."""

    format: int = FORMAT
    kind: str
    version: str
    finished: bool
    table: Shape
    columns: list[str]
    classifier: str
    metric: str
    scaling: str
    why_no_estimate: str | None
    classes: list[str]
    class_counts: list[int]
    kept_class_counts: list[int]
    dropped_columns: list[str]
    set_aside: dict[str, str]
    notices: list[str]
    seconds: float
    settings: dict[str, Any]
    fingerprint: dict[str, Any]
    files: dict[str, str] = {}

    @classmethod
    def read(cls, folder: str | PathLike[str]) -> Self:
        """A saved result's record. Reading it builds no classifier and runs no code."""
        stored = read_json(Path(folder))
        with reading(Path(folder), RECORD):
            return cls.model_validate(stored)


class Record(CommonRecord):
    """docs/results.md explains each key."""

    kind: Literal["reduction"] = "reduction"
    source: str | None
    target_basis: str = ""
    rows: list[int]
    estimate: Estimate | None
    search_score: float | None
    search_score_note: str = "Optimistic: measured on the rows that the search saw."
    frontier: list[Annotated[FrontierPoint, PlainSerializer(FrontierPoint._asdict)]]
    agents: dict[str, Contribution]
    history: History
