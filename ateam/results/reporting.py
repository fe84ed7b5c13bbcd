"""The one place where results reach for ateam.report, which is built on them."""

import shutil
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ateam.results.files import RECORD, REPORT, WORKSHOP, located, read_json
from ateam.results.folder import locked
from ateam.results.portrait import Portrait
from ateam.results.record import Record

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def add_report(folder: Path) -> None:
    """Write report.html from the folder's other files."""
    import_module("ateam.report").write_report(folder)


def plot_of(record: Record, portrait: Portrait | None, name: str) -> "Figure":
    """One of the plots that a reduction's report has."""
    return import_module("ateam.report.reduction").page_of(record, portrait).plot(name)


def renew_report(folder: Path) -> Path:
    """Write a saved result's report again. The old one stays until the new one is whole."""
    record = read_json(folder)
    with locked(folder), TemporaryDirectory(dir=folder / WORKSHOP) as scratch:
        for name in (RECORD, *record.get("files", ())):
            if name != REPORT and Path(name).name == name and located(folder, name).is_file():
                shutil.copyfile(located(folder, name), Path(scratch, name))
        add_report(Path(scratch))
        return Path(scratch, REPORT).replace(located(folder, REPORT))
