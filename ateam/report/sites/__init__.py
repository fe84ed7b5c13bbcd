"""The report of several sites' reduction. It shows nothing of a row that stayed at its site."""

import csv
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from ateam.report.classes import class_shares, confusion, recall
from ateam.report.command import changed_settings, python_call, repeat_section, shell_command
from ateam.report.page import Grid, Page, Section
from ateam.report.phrases import made_by
from ateam.report.sites.answer import answer, detail, tiles
from ateam.report.sites.plots import class_mixes, columns, rivals, scores, site_table, traffic
from ateam.results.files import checksum, located, reading
from ateam.results.portrait import LISTED_COLUMNS, LISTED_ROWS, LONGEST_CELL
from ateam.sites.record import SitesRecord
from ateam.sites.result import REDUCED
from ateam.sites.settings import SiteSettings
from ateam.wording import shortened


def read_page(folder: Path) -> Page:
    record, lines, path = SitesRecord.read(folder), [], located(folder, REDUCED)
    # Once edited, the file's lines may no longer be the rows that the record names.
    if path.is_file() and record.files.get(REDUCED) in (None, checksum(path)):
        with reading(folder, REDUCED), path.open(encoding="utf-8", newline="") as file:
            lines = list(islice(csv.reader(file), 1 + LISTED_ROWS))
    return page_of(record, lines)


def page_of(record: SitesRecord, lines: Sequence[list[str]] = ()) -> Page:
    """`lines` are the first of the reduced file."""
    estimate = record.estimate
    sections = [
        site_table(record),
        scores(record),
        rivals(record),
        traffic(record),
        class_mixes(record),
        columns(record),
        class_shares(record.classes, record.class_counts, record.kept_class_counts),
        estimate and recall(record.classes, {"together": estimate.confusion}),
        estimate and confusion(record.classes, estimate.confusion),
        _kept_rows(record, lines) if lines else None,
        _repeat(record),
    ]
    return Page(
        kind="sites",
        subject=shortened(", ".join(site.name for site in record.sites), 80),
        answer=answer(record),
        detail=detail(record),
        tiles=tiles(record),
        notices=record.notices,
        sections=[section for section in sections if section],
        footer=made_by(record.version, record.seconds),
    )


def _kept_rows(record: SitesRecord, lines: Sequence[list[str]]) -> Section:
    places = ([site.name, str(row)] for site in record.sites for row in site.rows)
    header, *rows = (
        [shortened(cell, LONGEST_CELL) for cell in (*place, *line[:-1][:LISTED_COLUMNS], line[-1])]
        for place, line in zip([["site", "row"], *islice(places, LISTED_ROWS)], lines, strict=False)
    )
    caption = "These are real records. Rows are numbered from 0 within their site."
    if len(rows) < sum(record.kept_class_counts) or len(record.columns) > LISTED_COLUMNS:
        caption += f" Only the first rows and columns are shown: {REDUCED} has them all."
    return Section("rows", "The kept rows", caption, grid=Grid(header, rows), wide=True)


def _repeat(record: SitesRecord) -> Section:
    settings = changed_settings(record.settings | {"sites": []}, SiteSettings)
    if record.settings["resources"]:  # the files lie on the nodes of that cluster
        settings["ray"] = record.settings["ray"]
    sources = [site.source for site in record.sites if site.source]
    if len(sources) == len(record.sites):
        code = shell_command("sites", sources, settings)
    else:
        code = python_call("ateam.reduce_sites", ["sites"], settings)
    return repeat_section(code, settings, record.version)
