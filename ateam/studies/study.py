"""A finished experiment, as its folder holds it."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ateam.errors import InputError
from ateam.results.files import RECORD, read_json, reading
from ateam.results.reporting import plot_of
from ateam.studies.record import RESULTS, StudyRecord

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure


@dataclass(frozen=True)
class Study:
    """The means, ranks and tests are in `record`, and each cell is in `cells`."""

    folder: Path
    record: StudyRecord

    @cached_property
    def cells(self) -> "pd.DataFrame":
        """results.csv."""
        import pandas as pd

        texts = dict.fromkeys(("data", "method", "classifier", "error"), str)
        with reading(self.folder, RESULTS) as path:
            return pd.read_csv(path, dtype=texts, keep_default_na=False, na_values=[""])

    def plot(self, name: str) -> "Figure":
        """One of the report's plots, such as "ranks", as a plotly figure."""
        return plot_of(name, self.record)

    def __str__(self) -> str:
        from ateam.studies.markup import markdown_of

        return markdown_of(self.record)


def read_study(folder: str | PathLike[str]) -> Study:
    """Open what `ateam run` wrote."""
    folder = Path(folder).expanduser()
    record = read_json(folder)
    if record.get("kind") != "experiment":
        raise InputError(f"{folder} holds no experiment, but a result of another kind.")
    with reading(folder, RECORD):
        return Study(folder, StudyRecord.model_validate(record))
