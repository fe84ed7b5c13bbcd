"""The finished cells, each on the disk as soon as it ends."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from ateam.errors import InputError
from ateam.results.files import checksum, located, read_json
from ateam.results.folder import ResultFolder
from ateam.studies.record import CELLS, FILES, Measures


def saved_cells(folder: Path) -> dict[str, Measures]:
    """By key: those of an unfinished run if there is one, or else those of the last."""
    journal = ResultFolder(folder).checkpoint / CELLS
    path = journal if journal.is_file() else located(folder, CELLS)
    cells = {}
    for line in path.read_bytes().splitlines() if path.is_file() else ():
        with suppress(ValueError, LookupError, TypeError):  # a line that a crash cut short
            saved = json.loads(line)
            cells[str(saved["key"])] = Measures.model_validate(saved)
    return cells


class Journal:
    """Starts with the cells that the folder holds, or with none if it is to be overwritten."""

    def __init__(self, folder: ResultFolder) -> None:
        self.path = folder.checkpoint / CELLS
        if folder.overwrite:
            shutil.rmtree(folder.checkpoint, ignore_errors=True)
        else:
            self._check_ours(folder)
        self.cells = {} if folder.overwrite else saved_cells(folder.path)
        folder.checkpoint.mkdir(exist_ok=True)
        draft = folder.checkpoint.with_name(CELLS)
        _write(draft, "w", self.cells)
        draft.replace(self.path)

    def add(self, key: str, measures: Measures) -> None:
        _write(self.path, "a", {key: measures}, sync=False)
        self.cells[key] = measures

    def _check_ours(self, folder: ResultFolder) -> None:
        """Running again replaces an experiment's own files, and nothing else."""
        remedy = "Choose another folder, or give --overwrite to replace it."
        if folder.has_checkpoint and not self.path.is_file():
            raise InputError(f"{folder.path} holds an unfinished run of another kind. {remedy}")
        if folder.earlier and read_json(folder.path).get("kind") != "experiment":
            raise InputError(f"{folder.path} holds a result that is no experiment. {remedy}")
        written = folder.earlier.get("files", {})
        for name in FILES:
            path = folder.path / name
            if name != CELLS and path.is_file() and checksum(path) != written.get(name):
                raise InputError(
                    f"{path} is not as an experiment left it, and would be replaced. Move it away, "
                    "or give --overwrite, which also runs every cell again."
                )


def _write(path: Path, mode: str, cells: dict[str, Measures], sync: bool = True) -> None:
    with path.open(mode, encoding="ascii") as file:
        file.writelines(
            json.dumps({"key": key} | measures.model_dump()) + "\n"
            for key, measures in cells.items()
        )
        if sync:
            file.flush()
            os.fsync(file.fileno())
