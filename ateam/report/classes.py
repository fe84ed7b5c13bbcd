"""Each class's share of the rows, and how well it is recognised."""

from collections.abc import Mapping, Sequence

import numpy as np

from ateam.arrays import Floats
from ateam.report.drawing import BLUE, GREY, INK, LONGEST_TICK, bars, matrix
from ateam.report.page import Grid, Section
from ateam.wording import count, shortened

MOST_CLASSES, CHOSEN_CLASSES = 26, 15
"""Of more classes, each plot shows those that matter most to it."""
MOST_NUMBERED, MOST_COUNTED = 10, 7


def class_shares(classes: Sequence[str], before: Sequence[int], after: Sequence[int]) -> Section:
    shown = _highest(np.array(before))
    series = {
        name: (np.array(counts)[shown] / sum(counts)).tolist()
        for name, counts in (("full table", before), ("kept rows", after))
    }
    figure = bars([classes[at] for at in shown], series, (GREY, BLUE), "share of the rows")
    caption = (
        "Kept rows need not mirror the table: a class with a simple shape needs few."
        + _part_shown(shown, classes, "largest")
    )
    counts = [
        [shortened(classes[at], LONGEST_TICK), f"{before[at]:,}", f"{after[at]:,}"] for at in shown
    ]
    grid = Grid(["class", "rows", "kept"], counts) if len(classes) <= MOST_COUNTED else None
    return Section("classes", "Class shares, before and after", caption, figure, grid=grid)


def recall(classes: Sequence[str], confusions: Mapping[str, list[list[float]]]) -> Section:
    """Of a rival's confusion matrix, if there is one, and then of the result's own."""
    *_, own = confusions.values()
    tested = np.sum(own, axis=1) > 0
    priorities = np.where(tested, -np.diag(_row_shares(own)), -np.inf)
    shown = [at for at in _highest(priorities) if tested[at]]
    series = {name: np.diag(_row_shares(each))[shown].tolist() for name, each in confusions.items()}
    figure = bars([classes[at] for at in shown], series, (GREY, BLUE)[-len(series) :], "recall")
    figure["layout"]["xaxis"]["range"] = [0, 1.02]
    caption = "The share of each class's unseen rows that got their own label."
    caption += _part_shown(shown, classes, "least recognised")
    return Section("recall", "Recall for each class", caption, figure)


def confusion(classes: Sequence[str], counts: list[list[float]]) -> Section:
    errors = np.array(counts)
    np.fill_diagonal(errors, 0)
    shown = _highest(errors.sum(axis=0) + errors.sum(axis=1))
    names, shares = [classes[at] for at in shown], _row_shares(counts)[np.ix_(shown, shown)]
    rows = np.rint(counts)[np.ix_(shown, shown)].astype(int).tolist()
    remarks = [
        [f"{count(number, 'row')}, {part:.1%}" for number, part in zip(*pair, strict=True)]
        for pair in zip(rows, shares, strict=True)
    ]
    figure = matrix(names, names, shares.round(3).tolist(), remarks, ("true class", "answer"))
    if len(shown) <= MOST_NUMBERED:
        figure["data"][0] |= {"text": rows, "texttemplate": "%{text:,}", "textfont": {"color": INK}}
    caption = "The answers for unseen rows, shaded by their share of the true class."
    caption += _part_shown(shown, classes, "most confused")
    return Section("confusion", "Confusion matrix", caption, figure)


def _row_shares(counts: list[list[float]]) -> Floats:
    shares: Floats = np.array(counts) / np.maximum(np.sum(counts, axis=1, keepdims=True), 1e-9)
    return shares


def _highest(priorities: Floats) -> list[int]:
    """All classes in their own order or, of too many, the first by priority."""
    if len(priorities) <= MOST_CLASSES:
        return list(range(len(priorities)))
    return [int(at) for at in np.argsort(-priorities, kind="stable")[:CHOSEN_CLASSES]]


def _part_shown(shown: Sequence[int], classes: Sequence[str], which: str) -> str:
    if len(classes) <= MOST_CLASSES:
        return ""
    return f" These are the {len(shown)} {which} of {len(classes):,} classes."
