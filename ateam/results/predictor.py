"""What every kind of result can do: classify raw rows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

from numpy.typing import NDArray

from ateam.arrays import Floats
from ateam.decoding import WESTERN
from ateam.results.folder import ResultFolder
from ateam.settings import Reading
from ateam.tables.frames import Understood, values_for
from ateam.tables.raw import RawTable
from ateam.tables.sources import read_new_rows
from ateam.tables.table import Column


@dataclass(frozen=True)
class Layout:
    """The training table's columns, by which those of new rows are found."""

    names: tuple[str, ...]
    named: bool
    target: str
    encoding: str = WESTERN
    target_at: int | None = None
    """Where the table held the target, as new rows without a header may."""

    @classmethod
    def of(cls, known: Understood) -> Self:
        return cls(known.names, known.named, known.target, known.encoding, known.target_at)

    def read(self, path: str | PathLike[str], **reading: Any) -> RawTable:
        """A file of new rows. `reading` may give its `sheet` and its `encoding`."""
        how = Reading.of(**{"encoding": self.encoding} | reading)
        return read_new_rows(path, self.names, self.target, self.target_at, how)

    def values(self, X: Any, columns: Sequence[Column]) -> Floats:
        """New rows' values in these columns, from a file or from a table in memory."""
        rows = self.read(X) if isinstance(X, str | PathLike) else X
        return values_for(rows, columns, self.names, self.named)


class Predictor(ABC):
    """`X` is a table or a file's path. With names, it needs only the kept columns, in any order."""

    layout: Layout
    record: Any
    """result.json, as the typed record of its kind."""

    @property
    def columns(self) -> list[str]:
        """The kept columns' names, which new rows need. Those of an array are x1, x2 and so on."""
        return list(self.record.columns)

    @property
    def finished(self) -> bool:
        """False for the best so far of a run that was cut short."""
        return bool(self.record.finished)

    @property
    @abstractmethod
    def classes(self) -> NDArray[Any]:
        """The labels, as they were given, in the order of `predict_proba`."""

    @abstractmethod
    def predict(self, X: Any) -> NDArray[Any]:
        """Each row's label."""

    @abstractmethod
    def predict_proba(self, X: Any) -> Floats:
        """Rows x classes."""

    @abstractmethod
    def publish(self, folder: ResultFolder) -> Path:
        """Write the result to a folder that is already held, and give the path that it went to."""

    def to_dict(self) -> dict[str, Any]:
        """What result.json holds, but for its list of files."""
        return dict(self.record.model_dump(mode="json", exclude={"files"}))
