"""What `ateam.reduce_sites` gives, and `ateam.load` for its folder."""

import json
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ateam.arrays import Floats
from ateam.reduction.model import Model
from ateam.results.files import reading, write_json
from ateam.results.folder import ResultFolder
from ateam.results.models import MODEL, SavedModels, model_files, write_model
from ateam.results.predictor import Layout, Predictor
from ateam.results.reporting import add_report, plot_of
from ateam.sites.committee import Combiner, Committee, Member
from ateam.sites.record import SitesEstimate, SitesRecord, Travelled
from ateam.sites.spelling import Spellings, covering
from ateam.sites.summary import summary_text
from ateam.tables.writing import composed_csv
from ateam.wording import encodable

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

REDUCED, COMMITTEE = "reduced.csv", "ateam-sites.json"


def files_for(n_models: int) -> list[str]:
    """What a result writes, besides its record and its report."""
    return [REDUCED, COMMITTEE, *(file for name in _names(n_models) for file in model_files(name))]


@dataclass(frozen=True, eq=False, repr=False)
class SitesResult(Predictor):
    """The rows that the sites sent, what that cost, and the classifier made of them."""

    record: SitesRecord
    models: list[Model]
    """Of the pooled rows, or one for each site."""
    combiner: Combiner | None
    layout: Layout
    spellings: Spellings

    @property
    def rows(self) -> dict[str, list[int]]:
        """For each site, the kept rows' ascending positions among its rows, from 0."""
        return {site.name: list(site.rows) for site in self.record.sites}

    @property
    def classes(self) -> NDArray[Any]:
        return self.models[0].kept.classes

    @property
    def travelled(self) -> Travelled:
        return self.record.travelled

    @property
    def estimate(self) -> SitesEstimate | None:
        """Scores on unseen rows. If there are none, `record.why_no_estimate` says why."""
        return self.record.estimate

    @property
    def table(self) -> "pd.DataFrame":
        """The kept rows in the agreed spelling, indexed by site and row. Unsent cells are gaps."""
        import pandas as pd

        from ateam.results.frames import frame_of

        frames = [frame_of(model.kept, self.layout.target) for model in self.models]
        index = [(encodable(name), row) for name, rows in self.rows.items() for row in rows]
        whole = pd.concat(frames)[[*map(encodable, [*self.columns, self.layout.target])]]
        return whole.set_axis(pd.MultiIndex.from_tuples(index, names=["site", "row"]))

    def predict(self, X: Any) -> NDArray[Any]:
        return np.asarray(self.classes[self.predict_proba(X).argmax(axis=1)])

    def predict_proba(self, X: Any) -> Floats:
        used = (column for model in self.models for column in model.kept.columns)
        columns = covering(used, self.spellings)
        return self._committee.predict_proba(
            self.layout.values(X, columns), columns, self.spellings
        )

    def plot(self, name: str) -> "Figure":
        """One of the report's plots, such as "scores", as a plotly figure."""
        return plot_of(name, self.record)

    def save(self, folder: str | PathLike[str], overwrite: bool = False) -> Path:
        """Write the folder that `ateam sites` writes, and give its path."""
        inputs = [site.source for site in self.record.sites]
        with ResultFolder(folder, files_for(len(self.models)), inputs, overwrite) as opened:
            return self.publish(opened)

    def publish(self, folder: ResultFolder) -> Path:
        """`save`, to a folder that is already held."""
        combiner = self.combiner and [np.asarray(each).tolist() for each in self.combiner]
        committee = {"models": len(self.models), "combiner": combiner, "spellings": self.spellings}
        with folder.publishing(self.finished) as staged:
            (staged / REDUCED).write_bytes(self._reduced_csv())
            for name, model in zip(_names(len(self.models)), self.models, strict=True):
                write_model(model, self.layout, staged, name)
            (staged / COMMITTEE).write_text(json.dumps(committee), encoding="ascii")
            write_json(staged, self.to_dict())
            add_report(staged)
        return folder.destination(self.finished)

    def __repr__(self) -> str:
        return summary_text(self.record)

    def _reduced_csv(self) -> bytes:
        table = self.table
        columns = table.columns[:-1]
        table[columns] = table[columns].convert_dtypes()  # 63, not 63.0
        cells = table.astype(object).where(table.notna(), None)
        return composed_csv([table.columns.tolist(), *cells.to_numpy().tolist()])

    @cached_property
    def _committee(self) -> Committee:
        return Committee([*map(Member.of, self.models)], self.combiner)


def read_result(saved: SavedModels) -> SitesResult:
    with reading(saved.folder, COMMITTEE, saved.checksums) as path:
        stored, combiner = json.loads(path.read_bytes()), None
        if stored["combiner"]:
            weights, bias, logits = stored["combiner"]
            combiner = Combiner(np.array(weights), np.array(bias), logits)
        names, spellings = _names(stored["models"]), stored["spellings"]
    models, layouts = zip(*map(saved.read_model, names), strict=True)
    return SitesResult(SitesRecord.read(saved.folder), [*models], combiner, layouts[0], spellings)


def _names(n_models: int) -> list[str]:
    return [MODEL] if n_models == 1 else [f"{MODEL}-{site}" for site in range(1, n_models + 1)]
