"""The sites side by side: their scores, traffic, columns and classes."""

from collections import Counter

import numpy as np

from ateam.report.drawing import (
    BLUE,
    COLOURS,
    GREY,
    bars,
    drawing,
    log_axis,
    matrix,
    scatter,
)
from ateam.report.page import Grid, Section
from ateam.report.phrases import LONGEST_NAME, column_lists, metric_name, score_axis
from ateam.sites.record import SiteRecord, SitesRecord
from ateam.sites.summary import RIVALS
from ateam.wording import count, in_percent, shortened, shown

MOST_SITES, MOST_LISTED_SITES, MOST_COLUMNS = 16, 500, 24


def scores(record: SitesRecord) -> Section | None:
    if not record.estimate:
        return None
    sites, part = _largest(record)
    series = {
        "the site alone": [site.score_alone for site in sites],
        "together": [site.score for site in sites],
    }
    form = "%" if in_percent(record.metric) else ".3f"
    figure = bars(
        [site.name for site in sites], series, (GREY, BLUE), metric_name(record.metric), form
    )
    caption = "On each site's held-out rows. Alone, a site trains on all of its own other rows."
    return Section("scores", "Together and alone", caption + part, figure)


def rivals(record: SitesRecord) -> Section | None:
    if not (record.comparison and record.estimate):
        return None
    ways = {"this run": (record.estimate.reduced, record.travelled)} | {
        RIVALS[name]: (rival.score, rival.travelled) for name, rival in record.comparison.items()
    }
    traces = [
        scatter(
            name,
            [sent.bytes],
            [score],
            [f"{name}: {shown(score, record.metric)}<br>{count(sent.rows, 'row')} sent"],
            marker={"size": 13},
        )
        for name, (score, sent) in ways.items()
        if score is not None
    ]
    if not traces:
        return None
    traces[0]["error_y"] = {"array": [record.estimate.margin], "thickness": 1.5}
    across = log_axis("bytes sent", [sent.bytes for _, sent in ways.values()])
    figure = drawing(traces, 280, xaxis=across, yaxis=score_axis(record.metric))
    caption = "Meta-learning combines classifiers that were each trained on a site's whole table."
    return Section("rivals", "Score against traffic", caption, figure)


def traffic(record: SitesRecord) -> Section:
    contents = dict(Counter(record.travelled.bytes_by_content).most_common())
    figure = bars(list(contents), {"bytes": list(contents.values())}, [BLUE], "bytes", ",")
    caption = (
        f"The sites received {record.travelled.bytes_received:,} bytes in return. Kept rows are "
        "real records, so this is no guarantee of privacy."
    )
    return Section("traffic", "What left the sites", caption, figure)


def site_table(record: SitesRecord) -> Section:
    def row(site: SiteRecord) -> dict[str, str]:
        counts = {
            "rows": site.table_rows,
            "rows sent": site.travelled.rows,
            "rows kept": len(site.rows),
            "columns": len(site.columns),
            "bytes sent": site.travelled.bytes,
        }
        cells = {"site": shortened(site.name, LONGEST_NAME)}
        cells |= {name: f"{number:,}" for name, number in counts.items()}
        if site.weight is not None:
            cells["weight"] = f"{site.weight:.2f}"
        if record.estimate:
            cells["held out"] = f"{site.tested_rows:,}"
            for name, score in (("together", site.score), ("alone", site.score_alone)):
                cells[name] = "" if score is None else shown(score, record.metric)
        return cells

    rows = [row(site) for site in record.sites[:MOST_LISTED_SITES]]
    caption = f"The first {len(rows)} of {len(record.sites):,}." * (len(rows) < len(record.sites))
    grid = Grid(list(rows[0]), [list(each.values()) for each in rows])
    return Section("sites", "The sites", caption, grid=grid, wide=True)


def columns(record: SitesRecord) -> Section:
    sites, part = _largest(record)
    wanted = [set(site.voted_columns or site.columns) for site in sites]
    votes = {
        name: sum(name in own for own in wanted) for name in record.columns + record.dropped_columns
    }
    names = sorted(filter(votes.get, votes), key=lambda name: -votes[name])[:MOST_COLUMNS]
    kept = set(record.columns)
    figure = matrix(
        names,
        [site.name for site in sites],
        [[(name in own) * (1 if name in kept else 0.1) for own in wanted] for name in names],
        [["chosen" if name in own else "not chosen" for own in wanted] for name in names],
    )
    caption = (
        "The columns that the sites chose most: dark if the result keeps them, and pale if not."
    )
    lists = column_lists(record.columns, record.dropped_columns, record.set_aside)
    return Section("columns", "Kept and dropped columns", caption + part, figure, lists)


def class_mixes(record: SitesRecord) -> Section:
    sites, part = _largest(record)
    counts = np.array([site.class_counts for site in sites])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    largest = np.sort(np.argsort(-counts.sum(axis=0), kind="stable")[: len(COLOURS)])
    series = [(record.classes[at], shares[:, at].tolist()) for at in largest]
    if len(largest) < len(record.classes):
        series.append(("other classes", (1 - shares[:, largest].sum(axis=1)).tolist()))
    names = [site.name for site in sites]
    figure = bars(names, dict(series), [*COLOURS, GREY], "share of the site's rows", mode="stack")
    caption = "Of each site's whole table."
    return Section("mixes", "Each site's classes", caption + part, figure)


def _largest(record: SitesRecord) -> tuple[list[SiteRecord], str]:
    """The sites to draw, and what a caption has to add."""
    if len(record.sites) <= MOST_SITES:
        return record.sites, ""
    largest = sorted(record.sites, key=lambda site: -site.table_rows)[:MOST_SITES]
    return largest, f" These are the {MOST_SITES} largest of {len(record.sites):,} sites."
