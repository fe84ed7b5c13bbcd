"""Plotly figures as plain dicts, which spares a run plotly's validation, in one style."""

from collections.abc import Mapping, Sequence
from math import ceil, floor, log10
from typing import Any

from ateam.wording import shortened

Drawing = dict[str, Any]

INK, GREY, PALE = "#1c2430", "#8a94a3", "#e6e9ee"
BLUE, ORANGE, RED = "#1f63c6", "#e08a00", "#c8283c"
COLOURS = (
    *(BLUE, ORANGE, "#0f9d76", "#c4569c", "#56b4e9"),
    *("#8a5a2b", "#7b5cd6", "#9aa821", "#e4572e", "#17606b"),
)
LONGEST_TICK, LONGEST_METHOD, LONGEST_HOVER = 22, 28, 70

_AXIS = {
    "automargin": True,
    "gridcolor": PALE,
    "zeroline": False,
    "title": {"standoff": 10, "font": {"size": 13}},
    "ticklabelstandoff": 4,
}
_STYLE = {
    "font": {"family": "system-ui, Segoe UI, Helvetica, Arial, sans-serif", "color": INK},
    "colorway": COLOURS,
    "margin": {"l": 8, "r": 12, "t": 24, "b": 8},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
    "hovermode": "closest",
    "hoverlabel": {"bgcolor": "white", "align": "left", "font": {"color": INK}},
    "legend": {"orientation": "h", "xref": "container", "yref": "container", "x": 0, "y": 0},
}
# Plotly reads tags and entities in any text, %{...} as a field, and $...$ as mathematics.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "%": "&#37;", "$": "&#36;"})


def literal(text: str, most: int = LONGEST_HOVER) -> str:
    """A user's text, shortened, in the form that plotly shows as it is."""
    return shortened(text, most).translate(_ENTITIES)


def drawing(traces: Sequence[Drawing], height: int = 380, **layout: Any) -> Drawing:
    """`height` leaves room for a line of legend, and grows with a longer one."""
    keys = [len(trace["name"]) for trace in traces if trace.get("showlegend", "name" in trace)]
    height += 19 * ((len(keys) - 1) // max(480 // (50 + 7 * max(keys)), 1) if keys else 0)
    return {
        "data": list(traces),
        "layout": {"template": {"layout": _STYLE}, "height": height, **layout},
    }


def scatter(name: str, x: Any, y: Any, hover: Sequence[str], **style: Any) -> Drawing:
    """`name` and `hover` are markup: pass users' text through `literal`."""
    points = {"x": list(x), "y": list(y), "hovertext": list(hover), "hoverinfo": "text"}
    return {"type": "scatter", "mode": "markers", "name": name, **points, **style}


def axis(title: str, **options: Any) -> Drawing:
    return {"title": {"text": literal(title)}, **options}


def log_axis(title: str, values: Sequence[float]) -> Drawing:
    """With few enough ticks for a phone: at the ends, at 1, 3, 10, 30, or at powers of ten."""
    low, high = min(values), max(values)
    ticks = [float(f"{end:.3g}") for end in (low, high)]
    if high >= 10 * low:
        powers = range(floor(log10(low)), ceil(log10(high)) + 1)
        steps = (1,) if high > 300 * low else (1, 3)
        ticks = [float(f"{step}e{power}") for power in powers for step in steps]
    return axis(title, type="log", tickformat=",~r", tickvals=ticks)


def named_axis(
    names: Sequence[str], downward: bool = True, longest: int = LONGEST_TICK, **options: Any
) -> Drawing:
    """Names at 0, 1, 2 and so on, so that two which look alike, or like numbers, stay apart."""
    return {
        "tickvals": list(range(len(names))),
        "ticktext": [literal(name, longest) for name in names],
        "range": [len(names) - 0.5, -0.5] if downward else [-0.5, len(names) - 0.5],
        "showgrid": False,
        "fixedrange": True,
        **options,
    }


def bars(
    names: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    colours: Sequence[str],
    title: str,
    form: str = "%",
    mode: str = "group",
) -> Drawing:
    """For each name, a level bar of each series. `form` is %, or a format of Python and plotly."""
    spelt, ticks = (".1%", "~%") if form == "%" else (form, form)
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": literal(label, LONGEST_TICK),
            "y": list(range(len(names))),
            "x": list(values),
            "marker": {"color": colour},
            "hoverinfo": "text",
            "hovertext": [
                "" if value is None else f"{literal(name)}<br>{literal(label)}: {value:{spelt}}"
                for name, value in zip(names, values, strict=True)
            ],
        }
        for (label, values), colour in zip(series.items(), colours, strict=False)
    ]
    each = 8 + 10 * len(series) if mode == "group" else 20
    return drawing(
        traces,
        max(130 + each * len(names), 250),
        barmode=mode,
        bargap=0.3,
        legend={"traceorder": "normal"},
        xaxis=axis(title, tickformat=ticks, rangemode="tozero"),
        yaxis=named_axis(names),
    )


def matrix(
    rows: Sequence[str],
    columns: Sequence[str],
    shades: Sequence[Sequence[float]],
    remarks: Sequence[Sequence[str]],
    titles: tuple[str, str] = ("", ""),
) -> Drawing:
    """Cells shaded from 0 to 1, each with a remark for the pointer. `titles` are of the axes."""
    heatmap = {
        "type": "heatmap",
        "z": shades,
        "zmin": 0,
        "zmax": 1,
        # Steep at first, so that a small share shows.
        "colorscale": [[0, "#f7f9fc"], [0.1, "#d9e6f8"], [1, "#5b97e6"]],
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
        "hoverinfo": "text",
        "hovertext": [
            [
                f"{literal(row, 30)} \N{RIGHTWARDS ARROW} {literal(column, 30)}<br>{remark}"
                for column, remark in zip(columns, own, strict=True)
            ]
            for row, own in zip(rows, remarks, strict=True)
        ],
    }
    longest = min(max(map(len, columns)), 16)
    upright = longest * len(columns) > 30
    font = {"size": 12 if len(columns) <= 10 else 10}
    ticks: Drawing = {"longest": 16, "ticks": "", "tickfont": font}
    return drawing(
        [heatmap],
        max(130 + 20 * len(rows), 250) + 7 * longest * upright,
        xaxis=named_axis(columns, False, tickangle=-90 * upright, **ticks, **axis(titles[1])),
        yaxis=named_axis(rows, **ticks, **axis(titles[0])),
    )
