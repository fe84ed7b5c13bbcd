"""A result of sites in a few plain lines."""

from ateam.results.summary import MOST_NAMES
from ateam.sites.record import SiteRecord, SitesRecord, Travelled
from ateam.wording import aligned, count, first_few, paragraphs, share, shown

RIVALS = {"all-data": "moving all the data", "meta-learning": "meta-learning"}


def summary_text(record: SitesRecord) -> str:
    table, travelled = record.table, record.travelled
    head = [] if record.finished else ["Unfinished: these are the rows that had arrived."]
    head += [
        f"{travelled.rows:,} of {count(table.rows, 'row')} ({share(travelled.rows, table.rows)}) "
        f"travelled from {len(record.sites)} sites, in {len(record.columns):,} of "
        f"{count(table.columns, 'column')}. {travelled.bytes:,} bytes left the sites.",
        f"Columns: {first_few(record.columns, MOST_NAMES)}",
        f"Target: {table.target} ({table.classes:,} classes)",
    ]
    sites = [
        ("site", "rows", "rows sent", "kept", "columns", "bytes sent", "together", "alone")
    ] + [
        (
            site.name,
            *(f"{n:,}" for n in _counts(site)),
            *(_score(score, record) for score in (site.score, site.score_alone)),
        )
        for site in record.sites
    ]
    notes = [f"Note: {notice}" for notice in record.notices]
    lines = aligned([row if record.estimate else row[:-2] for row in sites])
    return paragraphs(head, lines, _scores(record), notes)


def _counts(site: SiteRecord) -> tuple[int, ...]:
    sent = site.travelled
    return site.table_rows, sent.rows, len(site.rows), len(site.columns), sent.bytes


def _scores(record: SitesRecord) -> list[str]:
    if not (estimate := record.estimate):
        return [f"No estimate: {record.why_no_estimate}."]
    margin = "" if estimate.margin is None else f" +/- {shown(estimate.margin, record.metric)}"
    rows = [
        (f"together ({record.combine})", _score(estimate.reduced, record) + margin),
        ("each site's table alone", _score(estimate.alone, record)),
        *(
            (RIVALS[name], f"{_score(rival.score, record)} ({_cost(rival.travelled)})")
            for name, rival in record.comparison.items()
        ),
    ]
    title = f"{record.metric} of {record.classifier} on {estimate.tested_rows:,} held-out rows:"
    return [f"Estimated {title}", *aligned(rows)]


def _cost(travelled: Travelled) -> str:
    return f"{count(travelled.rows, 'row')} and {travelled.bytes:,} bytes travelled for it"


def _score(score: float | None, record: SitesRecord) -> str:
    return "-" if score is None else shown(score, record.metric)
