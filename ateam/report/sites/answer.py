"""The top of a report of sites: what travelled, and what it achieves."""

from ateam.report.page import Tile
from ateam.report.phrases import metric_name, task, with_margin
from ateam.sites.record import SitesRecord
from ateam.sites.summary import RIVALS
from ateam.wording import count, share, shown

_COMBINATIONS = {
    "pool": "It is trained on the pooled rows.",
    "vote": "One is trained on each site's rows, and they vote.",
    "weighted-vote": "One is trained on each site's rows, and they vote with weights.",
    "stacking": "One is trained on each site's rows, and they are stacked.",
}


def answer(record: SitesRecord) -> str:
    table, estimate = record.table, record.estimate
    sent = (
        f"{len(record.sites)} sites sent {record.travelled.rows:,} of {count(table.rows, 'row')}, "
        f"in {len(record.columns):,} of {count(table.columns, 'column')}"
    )
    if not record.finished:
        return f"Unfinished: {sent} before the run was cut short."
    if not estimate or estimate.reduced is None:
        return f"{sent}, at a cost that was not estimated."
    score = with_margin(estimate.reduced, estimate.margin, record.metric)
    sentence = f"{sent}: together their {metric_name(record.metric)} is {score}"
    if estimate.alone is None:
        return f"{sentence}."
    return f"{sentence}, against {shown(estimate.alone, record.metric)} for each site alone."


def detail(record: SitesRecord) -> str:
    learner = f"{task(record.classifier, record.table)} {_COMBINATIONS[record.combine]}"
    if not (estimate := record.estimate):
        return f"{learner} No estimate: {record.why_no_estimate}."
    return (
        f"{learner} Scores are from {count(estimate.tested_rows, 'row')} that the sites held out "
        f"of everything.{' ± marks a 95% interval.' * (estimate.margin is not None)}"
    )


def tiles(record: SitesRecord) -> list[Tile]:
    rows, total, estimate = record.travelled.rows, record.table.rows, record.estimate
    scores = {"Together": estimate.reduced, "Each site alone": estimate.alone} if estimate else {}
    scores |= {RIVALS[name].capitalize(): rival.score for name, rival in record.comparison.items()}
    return [
        Tile("Rows sent", f"{rows:,}", f"{share(rows, total)} of {total:,}"),
        Tile("Bytes sent", f"{record.travelled.bytes:,}", "with summaries and scores"),
        *(
            Tile(name, shown(score, record.metric), metric_name(record.metric))
            for name, score in scores.items()
            if score is not None
        ),
    ]
