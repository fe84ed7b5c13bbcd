"""What result.json holds for sites. docs/sites.md explains each key."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ateam.results.files import FORMAT, RECORD, read_json, reading
from ateam.results.record import Shape, Stored


class Travelled(Stored):
    """What left the sites, and the bytes that went to them."""

    rows: int
    bytes: int
    bytes_by_content: dict[str, int]
    bytes_received: int


class SiteRecord(Stored):
    name: str
    source: str | None
    resource: str | None
    table_rows: int
    class_counts: list[int]
    sent_rows: list[int]
    rows: list[int]
    kept_class_counts: list[int]
    columns: list[str]
    voted_columns: list[str] | None
    weight: float | None
    tested_rows: int
    score: float | None
    score_alone: float | None
    travelled: Travelled


class SitesEstimate(Stored):
    """Scores of the saved classifier, on rows that were held out of everything."""

    metric: str
    reduced: float | None
    alone: float | None
    margin: float | None
    tested_rows: int
    confusion: list[list[float]]


class Rival(Stored):
    score: float | None
    travelled: Travelled


class SitesRecord(Stored):
    format: int = FORMAT
    kind: Literal["sites"] = "sites"
    version: str
    finished: bool = True
    table: Shape
    sites: list[SiteRecord]
    columns: list[str]
    travelled: Travelled
    estimate: SitesEstimate | None
    why_no_estimate: str | None
    comparison: dict[str, Rival]
    classifier: str
    metric: str
    scaling: str
    combine: str
    classes: list[str]
    class_counts: list[int]
    kept_class_counts: list[int]
    dropped_columns: list[str]
    set_aside: dict[str, str]
    notices: list[str]
    seconds: float
    settings: dict[str, Any]
    files: dict[str, str] = Field(default_factory=dict)


def read_sites_record(folder: Path) -> SitesRecord:
    """Reading it builds no classifier and runs no code."""
    stored = read_json(folder)
    with reading(folder, RECORD):
        return SitesRecord.model_validate(stored)
