"""A reduction in a few plain lines, for the terminal and the notebook."""

from html import escape

from ateam.results.record import Record
from ateam.wording import aligned, count, first_few, paragraphs, share, shown

MOST_NAMES = 12


def summary_text(record: Record) -> str:
    scores = [_scores_title(record), *aligned(_scores(record))]
    return paragraphs(_kept(record), scores, _remarks(record))


def summary_html(record: Record) -> str:
    def paragraph(lines: list[str]) -> str:
        return f"<p>{'<br>'.join(map(escape, lines))}</p>"

    def table(rows: list[tuple[str, ...]]) -> str:
        cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
        return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"

    points = [
        (
            f"at({index})",
            f"{count(point.rows, 'row')} x {count(point.columns, 'column')}",
            shown(point.score, record.metric),
            "chosen" * point.chosen,
        )
        for index, point in enumerate(record.frontier)
    ]
    parts = [
        paragraph(_kept(record)),
        paragraph([_scores_title(record)]),
        table([*_scores(record)]),
    ]
    if points:
        parts += [paragraph(["The frontier, with validated scores:"]), table([*points])]
    return "".join([*parts, paragraph(_remarks(record))])


def _kept(record: Record) -> list[str]:
    table, rows, columns = record.table, len(record.rows), record.columns
    basis = record.target_basis and f"{record.target_basis}; "
    return [
        f"{'Kept' if record.finished else 'Unfinished: the best so far keeps'} {rows:,} of "
        f"{count(table.rows, 'row')} and {len(columns):,} of {count(table.columns, 'column')} "
        f"({share(rows * len(columns), table.rows * table.columns)} of the cells).",
        f"Columns: {first_few(columns, MOST_NAMES)}",
        f"Target: {table.target} ({basis}{table.classes:,} classes)",
    ]


def _scores_title(record: Record) -> str:
    if not (estimate := record.estimate):
        return f"No estimate: {record.why_no_estimate}."
    how = f"{estimate.folds} folds" if estimate.folds > 1 else "one holdout"
    return (
        f"Estimated {record.metric} of {record.classifier} on unseen rows "
        f"({how}, {estimate.tested_rows:,} rows):"
    )


def _scores(record: Record) -> list[tuple[str, str]]:
    estimate, metric = record.estimate, record.metric
    if not estimate:
        if record.search_score is None:
            return []
        caveat = f"({metric} on rows that the search saw: optimistic)"
        return [("search score", f"{shown(record.search_score, metric)} {caveat}")]
    margin = "" if estimate.margin is None else f" +/- {shown(estimate.margin, metric)}"
    if estimate.is_for_another_size(len(record.rows)):
        margin += f" (the estimate's own runs kept about {estimate.kept_rows:,.0f} rows)"
    return [
        ("reduced table", shown(estimate.reduced, metric) + margin),
        ("full table" + " (sampled)" * estimate.full_sampled, shown(estimate.full, metric)),
        ("as many random rows", shown(estimate.random, metric)),
    ]


def _remarks(record: Record) -> list[str]:
    return [f"Note: {notice}" for notice in record.notices]
