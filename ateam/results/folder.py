"""Writing a result folder of any kind, so that nothing already there comes to harm."""

import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, Self

from ateam.errors import InputError
from ateam.results.files import (
    FORMAT,
    READY,
    RECORD,
    REPORT,
    WORK_FOLDER,
    checksum,
    write_json,
)

UNFINISHED = "unfinished"
"""The folder within, for a run that is cut short while it is replacing a finished result."""


class ResultFolder:
    """Hold it in a `with` block for the whole run, and write through `publishing`.

    Entering locks the folder and refuses it at once if the files that the run will write, `names`,
    would replace one of its `inputs`, or anything else without `overwrite` or `resume`.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        names: Collection[str] = (),
        inputs: Iterable[str | PathLike[str] | None] = (),
        overwrite: bool = False,
        resume: bool = False,
    ) -> None:
        self.path = Path(path).expanduser()
        self.overwrite, self.resume = overwrite, resume
        self.checkpoint = self.path / WORK_FOLDER / "checkpoint"
        """Where a Checkpoint keeps its files."""
        self.earlier: dict[str, Any] = {}
        """The result.json that was there on entering, if it could be read."""
        self._done = False
        self._names = [RECORD, REPORT, *names]
        self._inputs = [Path(each).expanduser() for each in inputs if each]

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(locked(self.path))
            self._install()
            self.earlier = _record_in(self.path)
            self._check(self._names)
            if self.has_checkpoint and not (self.overwrite or self.resume):
                raise InputError(self._refusal("an unfinished run", unfinished=True))
            self._unlock = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._unlock:
            self._install()  # in case that was interrupted
            if self._done:
                shutil.rmtree(self.checkpoint, ignore_errors=True)

    @property
    def has_checkpoint(self) -> bool:
        return self.checkpoint.is_dir() and any(self.checkpoint.iterdir())

    @property
    def has_finished_result(self) -> bool:
        return bool(self.earlier and self.earlier.get("finished", True))

    def destination(self, finished: bool) -> Path:
        """An unfinished result never takes a finished one's place."""
        return self.path / UNFINISHED if self.has_finished_result and not finished else self.path

    @contextmanager
    def publishing(self, finished: bool = True) -> Iterator[Path]:
        """Gives an empty folder to write to. Its files replace the result, all or none.

        A result.json has to be among them; `format`, `finished` and `files` are added to it.
        """
        if (aside := self.destination(finished)) != self.path:
            ours = bool(_record_in(aside))
            with ResultFolder(aside, (), self._inputs, ours) as inner:
                with inner.publishing(finished) as staged:
                    yield staged
                return
        self._install()
        staged = self.path / WORK_FOLDER / "staged"
        shutil.rmtree(staged, ignore_errors=True)
        try:
            staged.mkdir()
            yield staged
            self._check(_names_in(staged))
            _seal(staged, finished)
            staged.replace(self.path / READY)  # from here on, readers see the new result
            self.overwrite, self._done = True, finished
        except OSError as error:
            kept = " The earlier result is as it was." if self.earlier else ""
            raise OSError(
                f"Cannot write to {self.path}: {error.strerror or error}.{kept}"
            ) from error
        finally:
            shutil.rmtree(staged, ignore_errors=True)
        self._install()
        if not _record_in(aside := self.path / UNFINISHED).get("finished", True):
            self._remove_files(aside, sparing=())
            (aside / RECORD).unlink()
            _remove_if_empty(aside)

    def _check(self, names: Collection[str]) -> None:
        present = [name for name in names if os.path.lexists(self.path / name)]
        for name in present:
            if self._is_input(self.path / name):
                raise InputError(
                    f"The result would overwrite its own input, {self.path / name}. Choose "
                    "another folder."
                )
            if (self.path / name).is_dir():
                raise InputError(f"The folder {self.path / name} is in the result's way.")
        goes_on = self.resume and (self.earlier or self.has_checkpoint)
        if present and not (self.overwrite or goes_on):
            what = "a result" if self.earlier else f"a file called {present[0]}"
            raise InputError(self._refusal(what, self.has_checkpoint and bool(self.earlier)))

    def _refusal(self, what: str, unfinished: bool) -> str:
        go_on = "--resume to go on with the unfinished run, or " if unfinished else ""
        return (
            f"{self.path} already holds {what}. Give {go_on}--overwrite to replace it (in Python, "
            "overwrite=True), or choose another folder."
        )

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(each.exists() and path.samefile(each) for each in self._inputs)

    def _install(self) -> None:
        """Move a complete result into place. After a crash, doing it again finishes the job."""
        ready = self.path / READY
        if (ready / RECORD).exists():
            self._remove_files(self.path, sparing=_record_in(ready).get("files", ()))
            for name in sorted(_names_in(ready), key=lambda name: name == RECORD):
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                (ready / name).replace(self.path / name)
        shutil.rmtree(ready, ignore_errors=True)

    def _remove_files(self, folder: Path, sparing: Collection[str]) -> None:
        """Of the result there. A file that its user has changed is no longer the result's."""
        listed = _record_in(folder).get("files")
        for name, written in listed.items() if isinstance(listed, dict) else ():
            path = folder / name
            inside = path.resolve().is_relative_to(folder.resolve())
            if name in sparing or not inside or not path.is_file() or self._is_input(path):
                continue
            if checksum(path) == written:
                path.unlink()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it. What stays empty is removed again."""
    from filelock import FileLock, Timeout

    work = folder / WORK_FOLDER
    made = [work, *(each for each in work.parents if not os.path.lexists(each))]
    lock = FileLock(work / "lock", blocking=False)  # the system frees it when we die
    try:
        try:
            work.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"Another run is using {folder}. Choose another folder.") from None
        except OSError as error:
            why = "it is a file, not a folder" if folder.is_file() else error.strerror
            raise InputError(f"Cannot write to {folder}: {why}.") from None
        try:
            yield
        finally:
            with suppress(OSError):
                Path(lock.lock_file).unlink()
            lock.release()
    finally:
        for each in made:
            _remove_if_empty(each)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _record_in(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, RecursionError):
        record = json.loads((folder / RECORD).read_bytes())
        if isinstance(record, dict) and "format" in record:
            return record
    return {}


def _names_in(folder: Path) -> list[str]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in files)


def _seal(staged: Path, finished: bool) -> None:
    """List the files in the record, and have them on the disk before anything is replaced."""
    files = {name: checksum(staged / name) for name in _names_in(staged) if name != RECORD}
    record = json.loads((staged / RECORD).read_bytes())
    write_json(staged, {"format": FORMAT} | record | {"finished": finished, "files": files})
    for name in (*files, RECORD):
        with (staged / name).open("rb+") as file:
            os.fsync(file.fileno())
