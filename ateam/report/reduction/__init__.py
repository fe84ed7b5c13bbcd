"""The report of one table's reduction."""

from dataclasses import replace
from pathlib import Path, PurePath

from ateam.report.classes import class_shares, confusion, recall
from ateam.report.command import changed_settings, python_call, repeat_section, shell_command
from ateam.report.page import Page, Section
from ateam.report.phrases import made_by
from ateam.report.reduction.answer import answer, detail, tiles
from ateam.report.reduction.frontier import frontier
from ateam.report.reduction.kept import columns, kept_rows
from ateam.report.reduction.projection import projection
from ateam.report.reduction.search import agents, search
from ateam.results.portrait import Portrait, read_portrait
from ateam.results.record import Record
from ateam.settings import Settings


def read_page(folder: Path) -> Page:
    return page_of(Record.read(folder), read_portrait(folder))


def page_of(record: Record, portrait: Portrait | None) -> Page:
    """A section for which the run left nothing to show is left out."""
    estimate = record.estimate
    sections = [
        frontier(record),
        portrait and projection(record, portrait),
        columns(record, portrait),
        class_shares(record.classes, record.class_counts, record.kept_class_counts),
        estimate
        and recall(
            record.classes,
            {"full table": estimate.full_confusion, "reduced table": estimate.confusion},
        ),
        estimate and confusion(record.classes, estimate.confusion),
        search(record.history, record.agents),
        agents(record.agents),
        portrait and kept_rows(record, portrait),
        _repeat(record, bool(portrait and portrait.grouped)),
    ]
    unfinished = ["The run was cut short. To finish it, add --resume to the command that began it."]
    notices = unfinished * (not record.finished) + record.notices
    return Page(
        kind="reduction",
        subject=PurePath(record.source).name if record.source else "a table given in Python",
        answer=answer(record),
        detail=detail(record),
        tiles=tiles(record),
        notices=notices,
        sections=[section for section in sections if section],
        footer=made_by(record.version, record.seconds),
    )


def _repeat(record: Record, grouped: bool) -> Section:
    settings = changed_settings(record.settings, Settings)
    point = record.fingerprint.get("frontier point")
    if record.source and point is None:
        code = shell_command("reduce", [record.source], settings)
    else:
        table = ["X"] if "target" in settings else ["X", "y"]
        table += ["groups=groups"] * (grouped and "groups" not in settings)
        code = python_call(
            "ateam.reduce", [repr(record.source)] if record.source else table, settings
        )
        code += "" if point is None else f".at({point})"
    section = repeat_section(code, settings, record.version)
    return section if record.finished else replace(section, caption="This runs it from the start.")
