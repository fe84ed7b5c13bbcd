"""`report.html` and its plots, drawn from a result folder's files alone."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ateam.errors import InputError
from ateam.report.page import Page
from ateam.results.files import RECORD, REPORT, read_json, reading

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

__all__ = ["plots", "write_report"]

_KINDS = ("reduction", "sites", "experiment")
"""Each has a package here, which is imported only for a result of its kind."""


def write_report(folder: str | PathLike[str]) -> Path:
    """Write the folder's report.html, and give its path."""
    path = Path(folder).expanduser() / REPORT
    path.write_bytes(_page_of(path.parent).html())
    return path


def plots(folder: str | PathLike[str]) -> "dict[str, Figure]":
    """The plots of a saved result's report, by name, as plotly figures."""
    page = _page_of(Path(folder).expanduser())
    return {name: page.plot(name) for name in page.figures}


def _page_of(folder: Path) -> Page:
    record = read_json(folder)
    with reading(folder, RECORD):
        if (kind := record["kind"]) not in _KINDS:
            raise InputError(f"{folder} holds a result of the kind {kind!r}, which has no report.")
        page: Page = import_module(f"ateam.report.{kind}").read_page(folder)
    return page
