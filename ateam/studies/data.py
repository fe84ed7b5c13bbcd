"""Finding an experiment's data sets, and the folds that all its methods share."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ateam.arrays import Ints
from ateam.errors import InputError, suggestion
from ateam.reduction.splits import Split
from ateam.studies.settings import DataSet, Experiment
from ateam.tables.table import Table


@dataclass(frozen=True, eq=False)
class Folded:
    """A table and its folds."""

    table: Table
    fold_of: Ints
    """Repeats x rows: the fold in which each row is tested."""

    def split(self, repeat: int, fold: int) -> Split:
        tested = self.fold_of[repeat] == fold
        return Split(np.flatnonzero(~tested), np.flatnonzero(tested))


def locate(data: DataSet, home: Path, folder: Path) -> str | None:
    """What to read, or None to leave the set out. Paths start at `home`; names lie in `folder`."""
    source = data.source or ""
    if source.startswith("sklearn:"):
        return source
    is_remote = source.startswith("openml:")
    if source and not is_remote and (path := home / Path(source).expanduser()).is_file():
        return str(path)
    wanted = data.label if is_remote or not source else source
    files = sorted(path for path in folder.iterdir() if path.is_file())
    tables = (path for path in files if path.suffix not in (".yaml", ".yml", ".py"))
    names = {path: path.name.partition(".")[0] for path in tables}
    copies = [path for path, name in names.items() if wanted in (name, path.name)]
    if len(copies) > 1:
        listed = " and ".join(path.name for path in copies)
        raise InputError(f"{folder} holds {listed}. Give one of them as the source of {wanted}.")
    if copies or is_remote:
        return str(copies[0]) if copies else source
    if data.optional:
        return None
    if Path(wanted).suffix:
        raise InputError(f"There is no file {home / Path(wanted).expanduser()}.")
    hint = suggestion(wanted, names.values()) if names else ""
    raise InputError(
        f"There is no data set {wanted!r} in {folder}. --data says where named sets lie. {hint}"
    )


def folded(table: Table, experiment: Experiment) -> Folded:
    """scikit-learn's shuffled, stratified folds, so that other tools can be run on the same."""
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

    n_folds, largest = experiment.folds, int(np.bincount(table.labels).max())
    if largest < n_folds:
        raise InputError(f"its largest class has {largest} rows, too few for {n_folds} folds.")
    splitter = StratifiedKFold if table.groups is None else StratifiedGroupKFold
    fold_of = np.empty((experiment.repeats, len(table)), np.int32)
    with warnings.catch_warnings(action="ignore"):  # of a class with fewer rows than folds
        for repeat in range(experiment.repeats):
            folds = splitter(n_folds, shuffle=True, random_state=experiment.fold_seed + repeat)
            for fold, (_, test) in enumerate(folds.split(table.labels, table.labels, table.groups)):
                if not len(test):
                    raise InputError(f"its groups are too few to fill {n_folds} folds.")
                fold_of[repeat, test] = fold
    return Folded(table, fold_of)
