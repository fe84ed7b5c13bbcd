"""The methods' mean scores against their size and their swept settings, and their time."""

from collections.abc import Callable, Iterator, Sequence
from statistics import fmean
from typing import Any

from ateam.report.drawing import (
    BLUE,
    COLOURS,
    LONGEST_METHOD,
    Drawing,
    axis,
    drawing,
    literal,
    log_axis,
    named_axis,
    scatter,
)
from ateam.report.experiment.means import Mean
from ateam.report.page import Section
from ateam.report.phrases import LONGEST_NAME, metric_name, score_axis
from ateam.wording import share, shortened, shown

MOST_METHODS, MOST_LINES = 40, 20
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")


def size(means: Sequence[Mean], metric: str) -> Section:
    def cells(mean: Mean) -> float:
        return 100 * mean.row_share * mean.column_share

    sized = [mean for mean in means if cells(mean)]  # sites may send classifiers, and no rows
    families = _grouped(sized, lambda mean: mean.method.family)
    traces = _lines(families, cells, metric)
    for trace, own in zip(traces, families.values(), strict=False):
        if not _are_numbers([*own[0].method.sweep.values()]) or len(own[0].method.sweep) != 1:
            trace["mode"] = "markers"
    across = log_axis("cells kept, %", [cells(mean) for mean in sized] or [100])
    figure = drawing(traces, xaxis=across, yaxis=_score_axis(means, metric))
    caption = (
        "Means over the data sets: higher and further left is better. The share of the cells is "
        "that of the rows times that of the columns."
    )
    if len(sized) < len(means):
        caption += " A method that keeps no rows is not shown."
    name = metric_name(metric)
    title = f"{name[0].upper()}{name[1:]} against size"
    return Section("size", title, caption + _part_shown(families), figure)


def time(means: Sequence[Mean]) -> Section:
    quickest = sorted(means[:MOST_METHODS], key=lambda mean: mean.cpu_seconds)
    names = [mean.method.name for mean in quickest]
    seconds = [max(mean.cpu_seconds, 1e-4) for mean in quickest]  # a coarse clock may show 0
    hover = [f"{literal(mean.method.name)}<br>{mean.cpu_seconds:.3g} s" for mean in quickest]
    dots = scatter("time", seconds, range(len(names)), hover, marker={"color": BLUE, "size": 10})
    figure = drawing(
        [dots],
        max(90 + 22 * len(names), 250),
        xaxis=log_axis("CPU seconds a cell", seconds),
        yaxis=named_axis(names, longest=LONGEST_METHOD, showgrid=True),
    )
    caption = "To reduce, train and score one fold, as a mean over the data sets."
    if len(names) < len(means):
        caption += f" These are the first {len(names)} of {len(means):,} methods."
    return Section("time", "Time", caption, figure)


def sweeps(means: Sequence[Mean], metric: str) -> Iterator[Section]:
    for key in dict.fromkeys(key for mean in means for key in mean.method.sweep):
        yield _sweep(key, [mean for mean in means if key in mean.method.sweep], metric)


def _sweep(key: str, means: Sequence[Mean], metric: str) -> Section:
    def line_of(mean: Mean) -> str:
        others = (f"{name}={value}" for name, value in mean.method.sweep.items() if name != key)
        return " ".join([mean.method.family, *others])

    lines = _grouped(means, line_of)
    values = list(dict.fromkeys(mean.method.sweep[key] for mean in means))
    if _are_numbers(values):
        traces = _lines(lines, lambda mean: mean.method.sweep[key], metric)
        across = log_axis(key, values) if 0 < 4 * min(values) <= max(values) else axis(key)
        if len(values) <= 8:
            across["tickvals"] = values
    else:
        traces = _lines(lines, lambda mean: values.index(mean.method.sweep[key]), metric)
        traces = [trace | {"mode": "markers"} for trace in traces]
        across = named_axis(list(map(str, values)), False, **axis(key))
    figure = drawing(traces, 320, xaxis=across, yaxis=_score_axis(means, metric), showlegend=True)
    caption = "Means over the data sets." + _part_shown(lines)
    return Section(f"sweep-{key}", f"Sweep of {shortened(key, LONGEST_NAME)}", caption, figure)


def _grouped(means: Sequence[Mean], name_of: Callable[[Mean], str]) -> dict[str, list[Mean]]:
    groups: dict[str, list[Mean]] = {}
    for mean in means:
        groups.setdefault(name_of(mean), []).append(mean)
    return groups


def _lines(
    groups: dict[str, list[Mean]], place: Callable[[Mean], float], metric: str
) -> list[Drawing]:
    traces = []
    for at, (name, own) in enumerate(list(groups.items())[:MOST_LINES]):
        own = sorted(own, key=place)
        hover = [
            f"{literal(mean.method.name)}<br>{shown(mean.score, metric)} with "
            f"{share(mean.row_share, 1)} of the rows, {share(mean.column_share, 1)} of the columns"
            for mean in own
        ]
        look = {
            "color": COLOURS[at % len(COLOURS)],
            "symbol": SYMBOLS[at % len(SYMBOLS)],
            "size": 10,
        }
        scores, mode = [mean.score for mean in own], "lines+markers" if own[1:] else "markers"
        traces.append(
            scatter(
                literal(name, LONGEST_METHOD),
                map(place, own),
                scores,
                hover,
                mode=mode,
                marker=look,
            )
        )
    return traces


def _score_axis(means: Sequence[Mean], metric: str) -> Drawing:
    """Two points high at least, so that a trifling difference looks like one."""
    middle = fmean(mean.score for mean in means)
    reach = {"autorangeoptions": {"include": [middle - 0.01, middle + 0.01]}}
    return score_axis(metric, "mean {}") | reach


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _part_shown(groups: dict[str, list[Mean]]) -> str:
    return f" These are the first {MOST_LINES} of {len(groups):,}." * (len(groups) > MOST_LINES)
