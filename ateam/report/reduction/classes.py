"""Each class's share of the rows, and how well it is recognised."""

from collections.abc import Sequence

import numpy as np

from ateam.arrays import Floats
from ateam.reduction.estimate import Estimate
from ateam.report.drawing import (
    BLUE,
    GREY,
    LONGEST_TICK,
    Drawing,
    axis,
    bars,
    drawing,
    literal,
    named_axis,
)
from ateam.report.page import Grid, Section
from ateam.results.portrait import shortened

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


def recall(classes: Sequence[str], estimate: Estimate) -> Section:
    tested = np.sum(estimate.confusion, axis=1) > 0
    full, reduced = (
        np.diag(_row_shares(counts)) for counts in (estimate.full_confusion, estimate.confusion)
    )
    shown = [at for at in _highest(np.where(tested, -reduced, -np.inf)) if tested[at]]
    series = {"full table": full[shown].tolist(), "reduced table": reduced[shown].tolist()}
    figure = bars([classes[at] for at in shown], series, (GREY, BLUE), "recall")
    figure["layout"]["xaxis"]["range"] = [0, 1]
    caption = "The share of each class's unseen rows that got their own label." + _part_shown(
        shown, classes, "least recognised"
    )
    return Section("recall", "Recall for each class", caption, figure)


def confusion(classes: Sequence[str], counts: list[list[float]]) -> Section:
    errors = np.array(counts)
    np.fill_diagonal(errors, 0)
    shown = _highest(errors.sum(axis=0) + errors.sum(axis=1))
    names, shares = [classes[at] for at in shown], _row_shares(counts)[np.ix_(shown, shown)]
    rows = np.rint(counts)[np.ix_(shown, shown)].astype(int).tolist()
    heatmap = {
        "type": "heatmap",
        "z": shares.round(3).tolist(),
        "zmin": 0,
        "zmax": 1,
        # Steep at first, so that a few errors show.
        "colorscale": [[0, "#f7f9fc"], [0.1, "#cfdff5"], [1, BLUE]],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hoverinfo": "text",
        "hovertext": [
            [
                f"{literal(true, 30)}<br>taken for {literal(answer, 30)}<br>{number:,} ({part:.1%})"
                for answer, number, part in zip(names, numbers, parts, strict=True)
            ]
            for true, numbers, parts in zip(names, rows, shares, strict=True)
        ],
    }
    if len(shown) <= MOST_NUMBERED:
        heatmap |= {"text": rows, "texttemplate": "%{text:,}"}
    longest = min(max(map(len, names)), 16)
    ticks: Drawing = {
        "longest": longest,
        "ticks": "",
        "tickfont": {"size": 12 if len(shown) <= MOST_NUMBERED else 10},
    }
    upright = longest * len(names) > 30
    figure = drawing(
        [heatmap],
        max(130 + 20 * len(shown), 250) + 7 * longest * upright,
        xaxis=named_axis(names, False, tickangle=-90 * upright, **ticks, **axis("answer")),
        yaxis=named_axis(names, **ticks, **axis("true class")),
    )
    caption = (
        "The reduced table's answers for unseen rows, shaded by their share of the true class."
        + _part_shown(shown, classes, "most confused")
    )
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
