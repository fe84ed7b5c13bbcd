"""Opening a saved result, of whichever kind."""

from os import PathLike
from pathlib import Path
from typing import Any

from ateam.errors import InputError
from ateam.plugins import import_object
from ateam.results.files import RECORD, read_json, reading
from ateam.results.models import SavedModels
from ateam.settings import Spec

READERS = {
    "reduction": "ateam.results.result:read_result",
    "sites": "ateam.sites.result:read_result",
}
"""For each `kind` of result that predicts, the function from its SavedModels to its Predictor."""


def load(folder: str | PathLike[str], allow_code: bool = False, classifier: Spec = None) -> Any:
    """Open a saved result. It predicts exactly as it did before it was saved.

    A classifier that is no preset is code, which is imported only with `allow_code=True`.
    Alternatively, give it again as `classifier`.
    """
    folder = Path(folder).expanduser()
    record = read_json(folder)
    with reading(folder, RECORD):
        kind, checksums = str(record["kind"]), dict(record["files"])
    if kind not in READERS:
        raise InputError(f"{folder} holds a result of the kind {kind!r}, which predicts nothing.")
    return import_object(READERS[kind])(SavedModels(folder, checksums, allow_code, classifier))
