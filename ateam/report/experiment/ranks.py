"""The critical-difference diagram of Demšar (2006), with all names on one side to fit a phone."""

from bisect import bisect_left
from collections.abc import Sequence

from ateam.report.drawing import (
    BLUE,
    GREY,
    INK,
    LONGEST_METHOD,
    Drawing,
    axis,
    drawing,
    literal,
    named_axis,
    scatter,
)
from ateam.report.experiment.plots import MOST_METHODS
from ateam.report.page import Section
from ateam.studies.record import Comparison
from ateam.studies.statistics import LEVEL

BAR_SPACING = 0.4
"""In lines of names."""


def ranks(comparison: Comparison) -> Section | None:
    if (critical := comparison.critical_difference) is None:
        return None
    names = list(comparison.mean_ranks)[:MOST_METHODS]
    means = [comparison.mean_ranks[name] for name in names]
    groups = alike(means, critical)
    top, last = -2 - BAR_SPACING * len(groups), max(len(comparison.mean_ranks), 1 + critical)
    left = 1 - last / 30
    stems = [[(left, line), (mean, line), (mean, top + 1.2)] for line, mean in enumerate(means)]
    joins = [
        [
            (means[end] + last * margin, top + 1.6 + BAR_SPACING * at)
            for end, margin in ((first, -0.008), (final, 0.008))
        ]
        for at, (first, final) in enumerate(groups)
    ]
    hover = [
        f"{literal(name)}<br>mean rank {mean:.2f}" for name, mean in zip(names, means, strict=True)
    ]
    traces = [
        _strokes("stems", stems, GREY, 1) | {"showlegend": False},
        _strokes("not told apart", joins, INK, 4),
        _strokes(
            f"critical difference: {critical:.2f}",
            [[(1, top + 0.6), (1 + critical, top + 0.6)]],
            BLUE,
            2,
        )
        | {"mode": "lines+markers", "marker": {"symbol": "line-ns-open", "size": 9, "color": BLUE}},
        scatter(
            "mean rank",
            means,
            range(len(names)),
            hover,
            marker={"color": INK, "size": 8},
            showlegend=False,
        ),
    ]
    figure = drawing(
        traces,
        round(110 + 22 * (len(names) - top)),
        xaxis=axis(
            "mean rank (1 is best)",
            side="top",
            range=[left, last * 1.03],
            tick0=1,
            dtick=1 + int(last) // 9,
        ),
        yaxis=named_axis(names, longest=LONGEST_METHOD, range=[len(names) - 0.5, top]),
    )
    return Section("ranks", "Critical difference", _caption(comparison), figure)


def alike(means: Sequence[float], critical: float) -> list[tuple[int, int]]:
    """The first and last of each longest run of ascending ranks that spans under `critical`."""
    runs: dict[int, int] = {}
    for first, mean in enumerate(means):
        runs.setdefault(bisect_left(means, mean + critical) - 1, first)
    return [(first, last) for last, first in runs.items() if first < last]


def _strokes(name: str, paths: list[list[tuple[float, float]]], colour: str, width: int) -> Drawing:
    points = [point for path in paths for point in (*path, (None, None))]
    line = {"color": colour, "width": width}
    across, down = [x for x, _ in points], [y for _, y in points]
    return scatter(name, across, down, [], mode="lines", line=line, hoverinfo="skip")


def _caption(comparison: Comparison) -> str:
    caption = (
        f"A bar joins methods that Nemenyi's test cannot tell apart at {LEVEL}. It compares ranks "
        "alone, so it may disagree with Wilcoxon's test in the table."
    )
    if (comparison.friedman_p or 0) >= LEVEL:
        caption += " Friedman's test finds no difference among the methods at all."
    if len(comparison.mean_ranks) > MOST_METHODS:
        caption += f" These are the best {MOST_METHODS} of {len(comparison.mean_ranks):,} methods."
    return caption
