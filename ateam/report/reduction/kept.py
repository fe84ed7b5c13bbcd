"""The kept columns among the others, and the kept rows themselves."""

from ateam.report.drawing import BLUE, GREY, bars, scatter
from ateam.report.page import Grid, Section
from ateam.report.phrases import column_lists
from ateam.results.portrait import LISTED_COLUMNS, Portrait
from ateam.results.record import Record
from ateam.wording import count


def columns(record: Record, portrait: Portrait | None) -> Section:
    ranked = portrait.strengths if portrait else []
    names = column_lists(record.columns, record.dropped_columns, record.set_aside)
    if all_drawn := len(ranked) == len(record.columns) + len(record.dropped_columns):
        names = names[-1:]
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
        bar |= {
            "width": min(0.15, len(ranked) / 40),
            "legendgroup": bar["name"],
            "showlegend": False,
        }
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
