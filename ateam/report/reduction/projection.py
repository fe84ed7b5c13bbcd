"""The kept rows and the suspect rows among the others, in two dimensions."""

from typing import Any

import numpy as np

from ateam.report.drawing import (
    COLOURS,
    INK,
    LONGEST_TICK,
    RED,
    Drawing,
    axis,
    drawing,
    literal,
    scatter,
)
from ateam.report.page import Section
from ateam.results.portrait import Portrait, Spot
from ateam.results.record import Record

JITTER = 0.025


def projection(record: Record, portrait: Portrait) -> Section:
    spots = portrait.spots
    # As in one column, or in a few columns of categories.
    crowded = not portrait.explained[1] or len({(s.x, s.y) for s in spots}) < 0.7 * len(spots)
    across, upward = (
        axis(
            f"component {number} ({part:.0%} of the variance)" if part else "", showticklabels=False
        )
        for number, part in enumerate(portrait.explained, 1)
    )
    figure = drawing(
        _traces(record, _shaken(spots) if crowded else spots),
        xaxis=across,
        yaxis=upward,
        legend={"itemsizing": "constant"},
        showlegend=True,
    )
    return Section(
        "projection", "Where the kept rows lie", _caption(record, spots, crowded), figure
    )


def _traces(record: Record, spots: list[Spot]) -> list[Drawing]:
    names = ["class " * (len(name) < 3) + literal(name, LONGEST_TICK) for name in record.classes]

    def trace(name: str, some: list[Spot], rank: int, **marker: Any) -> Drawing:
        hover = [
            f"{'kept ' * spot.kept}{'suspect ' * spot.suspect}row {spot.row}: {names[spot.label]}"
            for spot in some
        ]
        across, upward = [spot.x for spot in some], [spot.y for spot in some]
        return scatter(name, across, upward, hover, marker=marker, legendrank=rank)

    size = 6 if len(spots) < 1000 else 4
    traces = []
    for at, colour in enumerate(COLOURS[: len(names)]):
        own = [spot for spot in spots if spot.label % len(COLOURS) == at]
        dots = trace(names[at], own, 1, color=colour, size=size, opacity=0.5)
        traces.append(dots | {"showlegend": len(names) <= len(COLOURS)})
    suspects = [spot for spot in spots if spot.suspect]
    traces.append(trace("suspect row", suspects, 4, symbol="circle-open", size=size + 4, color=RED))
    if len(kept := [spot for spot in spots if spot.kept]) < len(spots):
        few = len(kept) < 200
        look = {"symbol": "diamond", "line": {"color": INK, "width": 1.5 if few else 0.6}}
        fills = [COLOURS[spot.label % len(COLOURS)] for spot in kept]
        size = 14 if len(kept) < 40 else 9 if few else 6
        marks = trace("kept row", kept, 3, color=fills, size=size, **look)
        # The legend's own diamond has no class's colour.
        key = scatter(
            "kept row", [None], [None], [], marker=look | {"color": "white"}, legendrank=3
        )
        traces += [
            marks | {"legendgroup": "kept", "showlegend": False},
            key | {"legendgroup": "kept"},
        ]
    return [each for each in traces if each["x"]]


def _shaken(spots: list[Spot]) -> list[Spot]:
    shifts = np.random.default_rng(0).normal(0, JITTER, (len(spots), 2)).tolist()
    return [
        spot._replace(x=round(spot.x + across, 3), y=round(spot.y + upward, 3))
        for spot, (across, upward) in zip(spots, shifts, strict=True)
    ]


def _caption(record: Record, spots: list[Spot], shaken: bool) -> str:
    kept, suspects = sum(spot.kept for spot in spots), sum(spot.suspect for spot in spots)
    rows = (
        f"A sample of {len(spots):,} rows" if len(spots) < sum(record.class_counts) else "All rows"
    )
    caption = f"{rows}, on the principal components of the kept columns"
    caption += ", shaken a little to part equal rows." if shaken else "."
    if kept == len(spots):
        caption += " Every one of them is kept."
    elif kept < len(record.rows):
        caption += f" {kept:,} of the {len(record.rows):,} kept rows are drawn."
    if len(record.classes) > len(COLOURS):
        caption += " Classes share colours: point at a row for its label."
    if suspects:
        caption += (
            f" A suspect row ({suspects:,} here) has a label that its neighbours hardly support."
        )
    return caption
