"""A run in a folder: its checkpoint, and what is saved when it ends or is cut short."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from os import PathLike
from typing import Any, TypeVar

from ateam.classifiers import Classifier
from ateam.errors import InputError
from ateam.results.folder import ResultFolder
from ateam.results.loading import load
from ateam.results.predictor import Predictor
from ateam.team.checkpoint import Journal, check_unchanged

RESUMABLE = "The checkpoint is kept: give --resume to go on from here."

Made = TypeVar("Made", bound=Predictor)
Kept = TypeVar("Kept", bound=Journal[Any])


def held(
    out: str | PathLike[str] | None,
    names: Collection[str],
    inputs: Iterable[str | PathLike[str] | None],
    overwrite: bool,
    resume: bool,
) -> AbstractContextManager[ResultFolder | None]:
    """The run's folder, if it has one."""
    if out is None and (resume or overwrite):
        raise InputError("resume and overwrite need the folder, as out=...")
    return ResultFolder(out, names, inputs, overwrite, resume) if out else nullcontext()


def saved_in(
    folder: ResultFolder | None,
    carry_out: Callable[[Kept | None], Made],
    kind: type[Kept],
    fingerprint: Mapping[str, Any],
    classifier: Classifier,
) -> Made:
    """Carry a run out, or go on with it, with a journal of this `kind`.

    An exception from `carry_out` may have the best so far as its `result`.
    """
    if folder is None:
        return carry_out(None)
    resuming = folder.resume and folder.has_checkpoint
    if folder.resume and folder.earlier and not (resuming or folder.overwrite):
        check_unchanged(folder.earlier.get("fingerprint", {}), fingerprint)
        if folder.has_finished_result:
            finished: Made = load(folder.path, classifier=classifier)
            return finished
    if resuming and not (folder.overwrite or kind.lies_in(folder.checkpoint)):
        raise InputError(
            f"{folder.path} holds an unfinished run of another kind. Choose another folder, or "
            "give --overwrite to replace it."
        )
    journal = kind(folder.checkpoint, fingerprint, resuming)
    try:
        result = carry_out(journal)
    except BaseException as error:
        if best := vars(error).get("result"):
            error.add_note(_rescue(best, folder))
        elif not resuming:
            journal.discard()
        if folder.has_checkpoint and not isinstance(error, InputError):
            error.add_note(RESUMABLE)
        raise
    try:
        result.publish(folder)
    except KeyboardInterrupt:  # there is nothing left to stop but the saving
        result.publish(folder)
    except OSError as error:
        error.add_note(RESUMABLE)
        raise
    return result


def _rescue(best: Predictor, folder: ResultFolder) -> str:
    try:
        return f"The best so far is saved in {best.publish(folder)}, marked as unfinished."
    except (OSError, InputError) as error:
        return f"The best so far could not be saved. {error}"
