"""The kept rows and columns, among the others."""

from collections import Counter

import numpy as np

from ateam.report.drawing import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    LONGEST_TICK,
    RED,
    Drawing,
    axis,
    bars,
    drawing,
    literal,
    scatter,
)
from ateam.report.page import Grid, Section
from ateam.report.wording import listed
from ateam.results.portrait import LISTED_COLUMNS, Portrait, Spot, shortened
from ateam.results.record import Record
from ateam.results.summary import count

JITTER = 0.025


def projection(record: Record, portrait: Portrait) -> Section:
    spots, jittered = _parted(portrait.spots)
    commonest = np.argsort(-np.array(record.class_counts), kind="stable")[: len(COLOURS)]
    colours = dict(zip(sorted(commonest.tolist()), COLOURS, strict=False))
    # Long labels would fill the file, as each point repeats its own.
    labels = {spot.label: literal(record.classes[spot.label], LONGEST_TICK) for spot in spots}

    def trace(name: str, some: list[Spot], **marker: object) -> Drawing:
        hover = [
            f"row {spot.row}{', kept' * spot.kept}{', suspect' * spot.suspect}: {labels[spot.label]}"
            for spot in some
        ]
        return scatter(name, (s.x for s in some), (s.y for s in some), hover, marker=marker)

    faint = {"size": 6 if len(spots) < 1000 else 4, "opacity": 0.5}
    others = [spot for spot in spots if spot.label not in colours]
    traces = [trace("other classes", others, color=GREY, **faint) | {"legendrank": 1001}]
    for label, colour in colours.items():
        own = [spot for spot in spots if spot.label == label]
        traces.append(
            trace(literal(record.classes[label], LONGEST_TICK), own, color=colour, **faint)
        )
    suspects, kept = [s for s in spots if s.suspect], [s for s in spots if s.kept]
    ring = {"symbol": "circle-open", "size": faint["size"] + 4, "color": RED}
    traces.append(trace("suspect row", suspects, **ring) | {"legendrank": 1003})
    if len(kept) < len(spots):
        outlined = {
            "symbol": "diamond",
            "size": 14 if len(kept) < 40 else 9 if len(kept) < 200 else 6,
            "line": {"color": INK, "width": 1.5 if len(kept) < 200 else 0.7},
        }
        fills = [colours.get(spot.label, GREY) for spot in kept]
        traces.append(trace("kept row", kept, color=fills, **outlined) | {"legendrank": 1002})
    across, upward = (
        axis(f"component {number} ({part:.0%} of the variance)", showticklabels=False)
        for number, part in enumerate(portrait.explained, 1)
    )
    figure = drawing(
        [each for each in traces if each["x"]],
        xaxis=across,
        yaxis=upward,
        legend={"itemsizing": "constant"},
    )
    caption = _projection_caption(record, len(spots), len(kept), len(suspects), jittered)
    return Section("projection", "Where the kept rows lie", caption, figure)


def columns(record: Record, portrait: Portrait | None) -> Section:
    aside = [f"{shortened(name, LONGEST_TICK)}: {why}" for name, why in record.set_aside.items()]
    dropped, ranked = record.dropped_columns, portrait.strengths if portrait else []
    all_drawn = len(ranked) == len(record.columns) + len(dropped)
    names = [listed("Kept", record.columns, stressed=True), listed("Dropped", dropped)]
    names = [*names * (not all_drawn), listed("Set aside before the search", aside)]
    if not ranked:
        return Section("columns", "Kept and dropped columns", "", names=names)
    series = {
        name: [each.strength if each.kept == kept else None for each in ranked]
        for name, kept in (("kept", True), ("dropped", False))
    }
    figure = bars(
        [each.column for each in ranked], series, (BLUE, GREY), "strength alone", mode="overlay"
    )
    # A dot at each bar's end shows the fate of a column that has no strength.
    for bar in list(figure["data"]):
        dots = scatter(
            bar["name"], bar["x"], bar["y"], bar["hovertext"], marker=bar["marker"] | {"size": 9}
        )
        figure["data"].append(dots | {"legendgroup": bar["name"], "cliponaxis": False})
        bar |= {"width": 0.15, "legendgroup": bar["name"], "showlegend": False}
    caption = (
        "Strength is how well a column alone tells the classes apart, from chance (0%) to "
        "perfectly (100%). The search judges columns together, so it may drop a strong one that "
        "repeats another, and keep a weak one that adds to the rest."
    )
    if not all_drawn:
        caption = f"The plot shows {len(ranked)} of the strongest. {caption}"
    return Section("columns", "Kept and dropped columns", caption, figure, names)


def kept_rows(record: Record, portrait: Portrait) -> Section:
    caption = "Rows are numbered from 0, as in result.json."
    if len(portrait.cells) < len(record.rows) or len(record.columns) > LISTED_COLUMNS:
        caption = (
            f"The first {count(len(portrait.cells), 'row')} and "
            f"{count(len(portrait.header) - 1, 'column')}; the reduced file has them all. {caption}"
        )
    grid = Grid(
        ["row", *portrait.header], [[str(row), *cells] for row, cells in portrait.cells.items()]
    )
    return Section("rows", "The kept rows", caption, grid=grid, wide=True)


def _parted(spots: list[Spot]) -> tuple[list[Spot], bool]:
    """The spots, shaken apart if many coincide, as they do in a few columns of categories."""
    flat = len({spot.y for spot in spots}) == 1
    if not flat and len(Counter((spot.x, spot.y) for spot in spots)) > 0.7 * len(spots):
        return spots, False
    shifts = np.random.default_rng(0).normal(0, JITTER, (len(spots), 2)).tolist()
    return [
        spot._replace(x=round(spot.x + across, 3), y=round(spot.y + upward, 3))
        for spot, (across, upward) in zip(spots, shifts, strict=True)
    ], True


def _projection_caption(
    record: Record, spots: int, kept: int, suspects: int, jittered: bool
) -> str:
    rows = f"A sample of {spots:,} rows" if spots < sum(record.class_counts) else "All rows"
    sentences = [
        f"{rows}, on the two principal components of the kept columns"
        + ", shaken a little to part equal rows" * jittered
        + ".",
        "Every one of them is kept." * (kept == spots),
        f"{kept:,} of the {len(record.rows):,} kept rows are drawn."
        * (kept < min(spots, len(record.rows))),
        f"A suspect row ({suspects:,} here) has a label that its nearest rows hardly support.",
    ]
    return " ".join(filter(None, sentences))
