"""The report of `ateam sites`."""

from pathlib import Path

from ateam.report.page import Page, Section
from ateam.sites.record import read_sites_record
from ateam.sites.summary import summary_text


def read_page(folder: Path) -> Page:
    record = read_sites_record(folder)
    answer, _, rest = summary_text(record).partition("\n")
    section = Section("sites", "The sites", "", code=rest, wide=True)
    return Page("sites", record.table.target, answer, "", [section], f"ateam {record.version}")
