"""What a reduction's report shows of the table itself. It is small, whatever the table's size."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ateam.arrays import Floats
from ateam.outliers import looks_mislabelled
from ateam.reduction.model import Model
from ateam.reduction.splits import sample
from ateam.results.files import located, reading
from ateam.results.record import Stored
from ateam.results.recording import Origin
from ateam.tables.encoded import EncodedTable
from ateam.tables.sources import Source
from ateam.wording import shortened

PORTRAIT = "ateam-report.json"
MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 2000, 200, 10**6
"""Of the sample. A wide table gets fewer rows."""
RANKED_COLUMNS = 24
LISTED_ROWS, LISTED_COLUMNS, LONGEST_CELL = 100, 24, 40


class Spot(NamedTuple):
    """A row on the projection."""

    row: int
    label: int
    x: float
    y: float
    kept: bool
    suspect: bool


class Strength(NamedTuple):
    """How well a column alone tells the classes apart: 0 is chance, and 1 is perfect."""

    column: str
    strength: float
    kept: bool


class Portrait(Stored):
    spots: list[Spot]
    explained: tuple[float, float]
    """The share of the kept columns' variance along each axis."""
    strengths: list[Strength]
    header: list[str]
    cells: dict[int, list[str]]
    """The first kept rows as they were given, by their position."""
    grouped: bool


def portrait_of(origin: Origin, model: Model) -> Portrait:
    training, table = origin.training, origin.training.table
    size = min(max(MOST_CELLS // len(table.columns), FEWEST_ROWS), MOST_ROWS)
    kept = np.isin(table.positions, model.kept.positions)
    # The training rows are in a random order, so the first few are a sample.
    sampled = sample(table.labels, training.all_rows, size).rows[: 3 * size // 2]
    rows = np.union1d(sampled, np.flatnonzero(kept)[: size // 4])
    encoded = training.encoded(rows, model.encoding.scaling)
    points, explained = _principal_plane(model.encode(table, rows).features)
    suspect = looks_mislabelled(encoded, model.seed)
    facts = table.positions[rows], encoded.labels, *points.T.round(3), kept[rows], suspect
    header, cells = _first_cells(origin.source, model)
    return Portrait(
        spots=list(map(Spot, *(each.tolist() for each in facts))),
        explained=explained.round(3).tolist(),
        strengths=_strengths(encoded, [column.name for column in table.columns], model),
        header=header,
        cells=cells,
        grouped=table.groups is not None,
    )


def write_portrait(portrait: Portrait, folder: Path) -> None:
    (folder / PORTRAIT).write_text(json.dumps(portrait.model_dump()), encoding="ascii")


def read_portrait(folder: Path) -> Portrait | None:
    if not located(folder, PORTRAIT).is_file():
        return None
    with reading(folder, PORTRAIT) as path:
        return Portrait.model_validate(json.loads(path.read_bytes()))


def _principal_plane(features: Floats) -> tuple[Floats, Floats]:
    """Rows x 2 within [-1, 1], and each axis's share of the variance.

    By subspace iteration: scikit-learn takes longer to import than a small table to reduce.
    """
    centred = features - features.mean(axis=0)
    centred /= np.abs(centred).max() or 1
    basis = np.random.default_rng(0).standard_normal((centred.shape[1], 12), np.float32)
    for _ in range(6):
        basis = np.linalg.qr(centred.T @ (centred @ basis)).Q
    directions, lengths, _ = np.linalg.svd(centred @ basis, full_matrices=False)
    points = np.zeros((len(centred), 2))
    points[:, : len(lengths)] = (directions * lengths)[:, :2]
    explained = np.square(points).sum(axis=0) / (np.square(centred).sum() or 1)
    return points / (np.abs(points).max() or 1), explained


def _strengths(encoded: EncodedTable, names: list[str], model: Model) -> list[Strength]:
    """The strongest columns, strongest first. Kept ones get at least half of the places."""
    chance = np.square(encoded.class_counts / len(encoded)).sum()
    # How often rows that are close in a column's order share their class.
    labels = encoded.labels[np.argsort(encoded.scaled, axis=1, kind="stable")]
    lags = range(1, 2 + min(len(encoded) // (10 * encoded.n_classes), 7))
    alike = np.mean([(labels[:, lag:] == labels[:, :-lag]).mean(axis=1) for lag in lags], axis=0)
    strengths = np.maximum((alike - chance) / max(1 - chance, 1e-9), 0)
    kept = {column.name for column in model.kept.columns}
    ranked = [
        Strength(names[at], round(float(strengths[at]), 3), names[at] in kept)
        for at in np.argsort(-strengths, kind="stable")
    ]
    favoured = [each for each in ranked if each.kept][: RANKED_COLUMNS // 2]
    shown = list(dict.fromkeys(favoured + ranked))[:RANKED_COLUMNS]
    return sorted(shown, key=lambda each: -each.strength)


def _first_cells(source: Source, model: Model) -> tuple[list[str], dict[int, list[str]]]:
    rows = model.rows[:LISTED_ROWS].tolist()
    columns = source.kept_lists(rows, model.columns[:LISTED_COLUMNS])
    cells = {
        row: list(map(_cell_text, cells))
        for row, *cells in zip(rows, *columns.values(), strict=True)
    }
    return [shortened(name, LONGEST_CELL) for name in columns], cells


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.8g}"
    return "" if cell is None else shortened(str(cell), LONGEST_CELL)
