"""What `ateam.reduce` and `ateam.load` give."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ateam.arrays import Floats, Ints
from ateam.errors import InputError
from ateam.reduction.estimate import Estimate
from ateam.reduction.model import Model
from ateam.results.files import located, write_json
from ateam.results.folder import ResultFolder
from ateam.results.frontier import FrontierPoint
from ateam.results.models import SavedModels, model_files, write_model
from ateam.results.portrait import PORTRAIT, Portrait, portrait_of, read_portrait, write_portrait
from ateam.results.predictor import Layout, Predictor
from ateam.results.record import Record
from ateam.results.recording import Origin
from ateam.results.reporting import add_report, plot_of
from ateam.results.summary import summary_html, summary_text

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

REDUCED = ("reduced.csv", "reduced.tsv", "reduced.xlsx", "reduced.parquet")
FILES = (*REDUCED, *model_files(), PORTRAIT)
"""What a reduction may write, besides its record and its report."""


@dataclass(frozen=True, eq=False, repr=False)
class Result(Predictor):
    """The kept rows and columns, what that costs, and the classifier trained on them."""

    record: Record
    model: Model
    layout: Layout
    _origin: Origin | dict[str, bytes]
    """The run; or, for a loaded result, the file of kept cells that the run wrote."""
    _saved_portrait: Portrait | None = None

    @property
    def rows(self) -> Ints:
        """Ascending positions among the table's rows, from 0."""
        return self.model.rows

    @property
    def column_positions(self) -> Ints:
        """Ascending positions among the columns other than the target, from 0."""
        return self.model.columns

    @property
    def classes(self) -> NDArray[Any]:
        return self.model.kept.classes

    @property
    def estimate(self) -> Estimate | None:
        """Scores on unseen rows. If there are none, `record.why_no_estimate` says why."""
        return self.record.estimate

    @property
    def search_score(self) -> float | None:
        """The score on the rows that the search saw. It is optimistic: quote the estimate."""
        return self.record.search_score

    @property
    def frontier(self) -> list[FrontierPoint]:
        """The validated sizes, smallest first; empty if `max_rows` left none to choose."""
        return list(self.record.frontier)

    @property
    def agents(self) -> dict[str, dict[str, int]]:
        """Each agent's `jobs` and `improvements`, over all the searches but the estimate's."""
        return {name: dict(counts) for name, counts in self.record.agents.items()}

    @property
    def history(self) -> "pd.DataFrame":
        """The final search, a job to a row."""
        import pandas as pd

        jobs = pd.DataFrame(dict(self.record.history)).astype({"cost": float, "best_cost": float})
        return jobs.fillna(np.inf).rename_axis("job")

    @property
    def table(self) -> "pd.DataFrame":
        """The kept rows and columns, then the target. A DataFrame keeps its index and dtypes."""
        from ateam.results.frames import frame_of

        given = None
        if isinstance(self._origin, Origin):
            given = self._origin.source.kept_frame(self.rows, self.column_positions)
        return frame_of(self.model.kept, self.layout.target, given)

    def predict(self, X: Any) -> NDArray[Any]:
        return self.classes[self.model.predict(self.layout.values(X, self.model.kept.columns))]

    def predict_proba(self, X: Any) -> Floats:
        return self.model.predict_proba(self.layout.values(X, self.model.kept.columns))

    def at(self, point: int | FrontierPoint) -> "Result":
        """Another point of the frontier, or the one at that index, with no new search.

        It has no estimate, since that is of the procedure which chose the size. Its selection
        comes from a short search; reducing with the point's `max_rows` searches it in full.
        """
        frontier = self.record.frontier
        if not frontier:
            raise InputError("This result has no frontier: its settings left no size to choose.")
        try:
            index = frontier.index(point if isinstance(point, tuple) else frontier[point])
        except (IndexError, TypeError, ValueError):
            raise InputError(f"The frontier's points run from 0 to {len(frontier) - 1}.") from None
        if frontier[index].chosen:
            return self
        if not isinstance(self._origin, Origin):
            limit = frontier[index].max_rows or self.record.table.rows
            raise InputError(
                f"A saved result holds only its own rows. Reduce again with max_rows={limit}."
            )
        model = self._origin.reduction.frontier[index][1]
        changes = self._origin.facts_of(model) | {
            "frontier": [each._replace(chosen=at == index) for at, each in enumerate(frontier)],
            "estimate": None,
            "notices": list(self._origin.source.understood.notices),
            "why_no_estimate": "this point was taken by hand, and the run's estimate is not for it",
            "fingerprint": self.record.fingerprint | {"frontier point": index},
        }
        return Result(self.record.model_copy(update=changes), model, self.layout, self._origin)

    def plot(self, name: str) -> "Figure":
        """One of the report's plots, such as "frontier", as a plotly figure."""
        return plot_of(name, self.record, self._portrait)

    @cached_property
    def _portrait(self) -> Portrait | None:
        if isinstance(self._origin, Origin):
            return portrait_of(self._origin, self.model)
        return self._saved_portrait

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> Path:
        """Write the folder that `ateam reduce` writes, and give its path."""
        inputs = [self._origin.source.path] if isinstance(self._origin, Origin) else []
        with ResultFolder(folder, FILES, inputs, overwrite) as opened:
            return self.publish(opened)

    def publish(self, folder: ResultFolder) -> Path:
        """`save`, to a folder that is already held."""
        with folder.publishing(self.finished) as staged:
            if isinstance(self._origin, Origin):
                self._origin.source.write_kept(self.rows, self.column_positions, staged)
            else:
                for name, contents in self._origin.items():
                    (staged / name).write_bytes(contents)
            write_model(self.model, self.layout, staged)
            write_json(staged, self.to_dict())
            if self._portrait:
                write_portrait(self._portrait, staged)
            add_report(staged)
        return folder.destination(self.finished)

    def __str__(self) -> str:
        return summary_text(self.record)

    def __repr__(self) -> str:
        table, estimate = self.record.table, self.estimate
        size = (
            f"{len(self.rows)} of {table.rows} rows, {len(self.columns)} of {table.columns} columns"
        )
        cost = "no estimate"
        if estimate:
            cost = f"{estimate.metric} {estimate.reduced:.3f}, full table {estimate.full:.3f}"
        return f"<Result{' (unfinished)' * (not self.finished)}: {size}, {cost}>"

    def _repr_html_(self) -> str:
        return (
            f"<div>{summary_html(self.record)}{self.table.to_html(max_rows=20, max_cols=20)}</div>"
        )


def read_result(saved: SavedModels) -> Result:
    record = Record.read(saved.folder)
    paths = [located(saved.folder, name) for name in REDUCED if name in record.files]
    cells = {path.name: path.read_bytes() for path in paths if path.is_file()}
    return Result(record, *saved.read_model(), cells, read_portrait(saved.folder))
