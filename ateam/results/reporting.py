"""The one place where results reach for ateam.report, which is built on them."""

import shutil
import warnings
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from ateam.results.files import RECORD, REPORT, WORK_FOLDER, located, read_json
from ateam.results.folder import locked

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def add_report(folder: Path) -> None:
    """Write report.html from the folder's other files. A fault in drawing costs no result."""
    try:
        import_module("ateam.report").write_report(folder)
    except OSError:
        raise
    except Exception as error:
        warnings.warn(f"{REPORT} is left out: {error!r}", RuntimeWarning, stacklevel=2)


def plot_of(name: str, record: Any, *more: Any) -> "Figure":
    """One plot of the report of a record, of any kind. `more` is what its page needs besides."""
    return import_module(f"ateam.report.{record.kind}").page_of(record, *more).plot(name)


def renew_report(folder: Path) -> Path:
    """Write a saved result's report again. The old one stays until the new one is whole."""
    record = read_json(folder)
    with locked(folder), TemporaryDirectory(dir=folder / WORK_FOLDER) as scratch:
        for name in (RECORD, *record.get("files", ())):
            if name != REPORT and Path(name).name == name and located(folder, name).is_file():
                shutil.copyfile(located(folder, name), Path(scratch, name))
        import_module("ateam.report").write_report(Path(scratch))
        return Path(scratch, REPORT).replace(located(folder, REPORT))
