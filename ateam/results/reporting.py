"""The one place where a result folder gets its report."""

import shutil
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from ateam.results.files import RECORD, REPORT, WORKSHOP, located, read_json
from ateam.results.folder import locked


def add_report(folder: Path) -> None:
    """Write report.html from the folder's other files."""
    if find_spec("ateam.report"):
        import_module("ateam.report").write_report(folder)


def renew_report(folder: Path) -> Path:
    """Write a saved result's report again. The old one stays until the new one is whole."""
    record = read_json(folder)
    with locked(folder), TemporaryDirectory(dir=folder / WORKSHOP) as scratch:
        for name in (RECORD, *record.get("files", ())):
            if name != REPORT and Path(name).name == name and located(folder, name).is_file():
                shutil.copyfile(located(folder, name), Path(scratch, name))
        add_report(Path(scratch))
        return Path(scratch, REPORT).replace(located(folder, REPORT))
