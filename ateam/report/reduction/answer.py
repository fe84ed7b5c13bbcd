"""The top of a reduction's report: what was kept, and what that costs."""

from ateam.reduction.estimate import Estimate
from ateam.report.page import Tile
from ateam.report.phrases import gap, metric_name, task, with_margin
from ateam.results.record import Record
from ateam.wording import count, share, shown


def answer(record: Record) -> str:
    table, rows, columns = record.table, len(record.rows), len(record.columns)
    kept = f"{_part(rows, table.rows, 'row')} and {_part(columns, table.columns, 'column')}"
    if not record.finished:
        return f"Unfinished: the best so far keeps {kept}, at a cost that was not estimated."
    if not (estimate := record.estimate):
        return f"Kept {kept}, at a cost that was not estimated."
    figure = with_margin(estimate.reduced, estimate.margin, record.metric)
    score = f"{metric_name(record.metric)} is {figure}"
    if record.frontier and record.frontier[-1].chosen:
        return f"No smaller size did as well, so {kept} are kept: {score}."
    return f"Kept {kept}: {score}, {_against_full(estimate)}."


def detail(record: Record) -> str:
    learner = task(record.classifier, record.table)
    if not (estimate := record.estimate):
        return f"{learner} No estimate: {record.why_no_estimate}."
    how = f"in {estimate.folds} folds" if estimate.folds > 1 else "held out"
    margins = "This metric has no margin." if estimate.margin is None else "± marks a 95% interval."
    sizes = ""
    if estimate.is_for_another_size(len(record.rows)):
        sizes = f" The runs that were scored kept about {count(round(estimate.kept_rows), 'row')}."
    return (
        f"{learner} Scores are from {count(estimate.tested_rows, 'row')} {how}, unseen by the "
        f"encoding, the search and the choice of size.{sizes} {margins}"
    )


def tiles(record: Record) -> list[Tile]:
    table, rows, columns = record.table, len(record.rows), len(record.columns)
    metric, estimate = record.metric, record.estimate
    sizes = [
        Tile("Rows kept", f"{rows:,}", f"{share(rows, table.rows)} of {table.rows:,}"),
        Tile(
            "Columns kept", f"{columns:,}", f"{share(columns, table.columns)} of {table.columns:,}"
        ),
    ]
    if estimate:
        name = metric_name(metric)
        return [
            *sizes,
            Tile("Reduced table", shown(estimate.reduced, metric), name),
            Tile(
                "Full table" + " (sampled)" * estimate.full_sampled,
                shown(estimate.full, metric),
                name,
            ),
            Tile("As many random rows", shown(estimate.random, metric), name),
        ]
    if record.search_score is None:
        return sizes
    caveat = f"{metric_name(metric)} on rows that the search saw: optimistic"
    return [*sizes, Tile("Search score", shown(record.search_score, metric), caveat)]


def _part(kept: int, total: int, noun: str) -> str:
    return f"{'all' if kept == total > 1 else f'{kept:,} of'} {count(total, noun)}"


def _against_full(estimate: Estimate) -> str:
    difference, margin = estimate.reduced - estimate.full, estimate.difference_margin
    size = gap(difference, estimate.metric, margin)
    if margin is not None and abs(difference) <= margin:
        sign = "\N{MINUS SIGN}" if difference < 0 else "+"
        return f"with no measurable change from the full table ({sign}{size})"
    return f"which is {size} {'below' if difference < 0 else 'above'} the full table"
