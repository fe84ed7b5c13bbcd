"""What result.json holds for sites. docs/sites.md explains each key."""

from typing import Literal

from ateam.results.record import CommonRecord, Stored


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


class SitesRecord(CommonRecord):
    kind: Literal["sites"] = "sites"
    sites: list[SiteRecord]
    combine: str
    travelled: Travelled
    estimate: SitesEstimate | None
    comparison: dict[str, Rival]
