"""The report of an experiment: for each classifier, its tables and their plots."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import yaml

from ateam.report.experiment.means import Mean, means_of
from ateam.report.experiment.plots import size, sweeps, time
from ateam.report.experiment.ranks import ranks
from ateam.report.page import Grid, Page, Section, Tile
from ateam.report.phrases import LONGEST_NAME, made_by, metric_name
from ateam.studies.record import MARKDOWN, Comparison, StudyRecord
from ateam.studies.statistics import LEVEL
from ateam.studies.study import read_study
from ateam.studies.summary import TextTable, design_of, tables_of
from ateam.wording import count, share, shortened, shown

MOST_CELLS = 8000
"""Of the tables of scores together, and so of each other kind."""


def read_page(folder: Path) -> Page:
    return page_of(read_study(folder).record)


def page_of(record: StudyRecord) -> Page:
    failed = f"{record.failed:,} failed" if record.failed else "none failed"
    tiles = [
        Tile(
            "Data sets",
            f"{len(record.data):,}",
            shortened(", ".join(each.name for each in record.data), 60),
        ),
        Tile(
            "Methods",
            f"{len(record.methods):,}",
            f"with {count(len(record.comparisons), 'classifier')}",
        ),
        Tile("Cells", f"{record.cells:,}", failed),
    ]
    sections = [section for each in record.comparisons for section in _sections(record, each)]
    versions = ", ".join(f"{name} {version}" for name, version in record.versions.items())
    return Page(
        kind="experiment",
        subject=record.title,
        answer=_answer(record, record.comparisons[0]),
        detail=" ".join(
            [*(_answer(record, each) for each in record.comparisons[1:4]), design_of(record)]
        ),
        tiles=tiles,
        notices=record.notices,
        sections=[*sections, _repeat(record)],
        footer=f"{made_by(record.versions['ateam'], record.seconds)} Run with {versions}.",
    )


def _answer(record: StudyRecord, comparison: Comparison) -> str:
    opening = f"With {shortened(comparison.classifier, LONGEST_NAME)}, "
    if not (mean_ranks := comparison.mean_ranks):
        return f"{opening}every method failed in some cell."
    means = {mean.method.name: mean for mean in means_of(record, comparison)}
    leaders = [means[name] for name, rank in mean_ranks.items() if rank == min(mean_ranks.values())]
    best: Mean = max(leaders, key=lambda mean: mean.score)
    standing = "shares the best rank" if len(leaders) > 1 else "ranks best"
    among = f"{standing} of {len(means):,} methods" if len(means) > 1 else "is the one method"
    return (
        f"{opening}{shortened(best.method.name, LONGEST_NAME)} {among}{_lead(comparison, best)}: "
        f"mean {metric_name(record.metric)} {shown(best.score, record.metric)}, with "
        f"{share(best.row_share, 1)} of the rows and {share(best.column_share, 1)} of the columns."
    )


def _lead(comparison: Comparison, best: Mean) -> str:
    if not comparison.pairs:
        return " on the one data set" * (len(comparison.mean_ranks) > 1)
    beaten = sum(
        pair.first == best.method.name and pair.holm_p < LEVEL and pair.wins > pair.losses
        for pair in comparison.pairs
    )
    return f", significantly ahead of {beaten}" if beaten else ", though not significantly"


def _sections(record: StudyRecord, comparison: Comparison) -> Iterator[Section]:
    alone = record.model_copy(update={"comparisons": [comparison]})
    most = MOST_CELLS // len(record.comparisons)
    tables = [
        _table(f"table-{number}", table, most) for number, table in enumerate(tables_of(alone), 1)
    ]
    plots = []
    if means := means_of(record, comparison):
        metric = record.metric
        plots = [size(means, metric), time(means), ranks(comparison), *sweeps(means, metric)]
    for section in filter(None, [tables[0], *plots, *tables[1:]]):
        if len(record.comparisons) > 1:
            suffix = f", {shortened(comparison.classifier, LONGEST_NAME)}" * bool(section.figure)
            name = f"{section.name}/{comparison.classifier}"
            section = replace(section, name=name, title=section.title + suffix)
        yield section


def _table(name: str, table: TextTable, most: int) -> Section:
    header, *rows = (
        [shortened(cell, LONGEST_NAME) for cell in row]
        for row in (table.header, *table.rows[: max(most // len(table.header), 1)])
    )
    notes = [shortened(note, 600) for note in table.notes]
    if len(rows) < len(table.rows):
        notes.append(f"These are the first {len(rows):,} methods: {MARKDOWN} has them all.")
    return Section(
        name, table.title, " ".join(notes), grid=Grid(header, rows, table.best), wide=True
    )


def _repeat(record: StudyRecord) -> Section:
    caption = (
        "Save this as experiment.yaml where the first file lay, and give: ateam run "
        "experiment.yaml --out again. If the data sets lie elsewhere, add --data DIR."
    )
    code = yaml.safe_dump(
        record.settings, sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    return Section("repeat", "Repeat this experiment", caption, code=code.rstrip(), wide=True)
