"""A Model on disk: its kept rows and its encoding, from which it is trained again. No pickle."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ateam.classifiers import Classifier, classifier_from, names_code
from ateam.classifiers.neighbours import OneNeighbour
from ateam.errors import InputError
from ateam.plugins import split_spec
from ateam.reduction.model import Model
from ateam.results.files import reading
from ateam.results.labels import classes_from_json, classes_to_json
from ateam.results.predictor import Layout
from ateam.results.record import Stored
from ateam.settings import Spec
from ateam.tables.encoding import CategoryRanks, Encoding
from ateam.tables.table import Column, Table
from ateam.tables.texts import Texts, category_values

MODEL = "ateam-model"


def model_files(name: str = MODEL) -> tuple[str, str]:
    return f"{name}.json", f"{name}.npz"


class _Description(Stored):
    classifier: Any
    seed: int
    layout: Layout
    columns: tuple[Column, ...]
    encoding: Encoding
    classes: dict[str, Any]


def write_model(model: Model, layout: Layout, folder: Path, name: str = MODEL) -> None:
    """`layout` is that of the table which the model was made from."""
    model = _without_needless_categories(model)
    kept, (description, arrays) = model.kept, model_files(name)
    described = _Description(
        classifier=model.classifier.spec(),
        seed=model.seed,
        layout=layout,
        columns=kept.columns,
        encoding=model.encoding,
        classes=classes_to_json(kept.classes),
    )
    # One line, so that no tool that converts line ends can change its checksum.
    (folder / description).write_text(json.dumps(described.model_dump()), encoding="ascii")
    np.savez(folder / arrays, values=kept.values, labels=kept.labels, rows=kept.positions)


@dataclass(frozen=True)
class SavedModels:
    """A saved result's models, and what the caller of `load` allows."""

    folder: Path
    checksums: dict[str, str]
    allow_code: bool
    classifier: Spec
    """The caller's own, to use in place of the one that the folder names."""

    def read_model(self, name: str = MODEL) -> tuple[Model, Layout]:
        description, arrays = model_files(name)
        with reading(self.folder, description, self.checksums) as path:
            stored = _Description.model_validate(json.loads(path.read_bytes()))
            classes = classes_from_json(stored.classes)
        with (
            reading(self.folder, arrays, self.checksums) as path,
            np.load(path, allow_pickle=False) as held,
        ):
            kept = Table(held["values"], held["labels"], stored.columns, classes, held["rows"])
        classifier = self.classifier_for(stored.classifier)
        return Model(kept, stored.encoding, classifier, stored.seed), stored.layout

    def classifier_for(self, spec: Spec) -> Classifier:
        """Build a classifier that the folder names, if that is allowed."""
        if self.classifier is not None:
            return classifier_from(self.classifier)
        if spec is None:
            raise InputError(
                f"The classifier of {self.folder} could not be written down. Give it again, with "
                "--classifier (in Python, classifier=...)."
            )
        if names_code(spec) and not self.allow_code:
            raise InputError(
                f"{self.folder} names code to run, the classifier {split_spec(spec)[0]}. If you "
                "trust the folder, give --allow-code (in Python, allow_code=True)."
            )
        return classifier_from(spec)


def _without_needless_categories(model: Model) -> Model:
    """Forget the categories of dropped rows, where the classifier cannot tell them from unseen."""
    if not isinstance(model.classifier, OneNeighbour):
        return model
    values, columns = model.kept.values.copy(), list(model.kept.columns)
    encoders = list(model.encoding.columns)
    for at, (column, ranks) in enumerate(zip(columns, encoders, strict=True)):
        if not isinstance(ranks, CategoryRanks) or (ranks(values[:, at]) < 0).any():
            continue
        filled = ~np.isnan(values[:, at])
        held = [column.categories[code] for code in np.unique(values[filled, at]).astype(int)]
        # Another spelling of a held category stays, or it would be read as that one.
        needed = np.flatnonzero(category_values(Texts.of(column.categories), held) != -1)
        codes = {old: new for new, old in enumerate(needed.tolist())} | {-2: -2}
        values[filled, at] = np.searchsorted(needed, values[filled, at])
        columns[at] = replace(column, categories=tuple(column.categories[old] for old in needed))
        encoders[at] = CategoryRanks(tuple(codes[old] for old in ranks.commonest if old in codes))
    kept = replace(model.kept, values=values, columns=tuple(columns))
    return replace(model, kept=kept, encoding=replace(model.encoding, columns=tuple(encoders)))
