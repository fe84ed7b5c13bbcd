"""Score against size: the sizes that were validated, and the estimate beside them."""

from ateam.reduction.estimate import Estimate
from ateam.report.drawing import BLUE, GREY, INK, ORANGE, Drawing, drawing, log_axis, scatter
from ateam.report.page import Section
from ateam.report.phrases import score_axis
from ateam.results.record import Record
from ateam.wording import count, shown

_VALIDATED = (
    "Hollow marks are the validation scores that chose the size, so the chosen one is optimistic."
)


def frontier(record: Record) -> Section | None:
    traces = _validated(record) if record.frontier else []
    caption = _VALIDATED if record.frontier else "No other size was validated in this run."
    if record.estimate:
        traces += _estimated(record, record.estimate)
        caption += " Solid marks are the estimate, on unseen rows, at its own runs' mean size."
    if not traces:
        return None
    sizes = [size for trace in traces for size in trace["x"]]
    figure = drawing(traces, xaxis=log_axis("rows kept", sizes), yaxis=score_axis(record.metric))
    return Section("frontier", "Score against size", caption, figure)


def _validated(record: Record) -> list[Drawing]:
    def trace(name: str, places: list[int], symbol: str, colour: str, size: int) -> Drawing:
        points = [record.frontier[at] for at in places]
        return scatter(
            name,
            [point.rows for point in points],
            [point.score for point in points],
            [
                f"{count(point.rows, 'row')}, {count(point.columns, 'column')}<br>"
                f"validated: {shown(point.score, record.metric)}"
                for point in points
            ],
            marker={
                "symbol": symbol,
                "size": size,
                "color": "white",
                "line": {"color": colour, "width": 2},
            },
        )

    places = list(range(len(record.frontier)))
    chosen = [at for at in places if record.frontier[at].chosen]
    return [
        trace("sizes tried", places, "circle", GREY, 7)
        | {"mode": "lines+markers", "line": {"color": GREY, "width": 1.5}},
        trace("the choice", chosen, "circle", BLUE, 18),
        trace("full table, validated", places[-1:], "square", INK, 16),
    ]


def _estimated(record: Record, estimate: Estimate) -> list[Drawing]:
    def trace(name: str, rows: int, score: float, symbol: str, colour: str) -> Drawing:
        hover = f"{name}, {count(rows, 'row')}<br>on unseen rows: {shown(score, record.metric)}"
        marker = {"symbol": symbol, "size": 10, "color": colour}
        return scatter(name, [rows], [score], [hover], marker=marker)

    kept = round(estimate.kept_rows)  # the size at which they were measured
    reduced = trace("reduced table", kept, estimate.reduced, "circle", BLUE)
    if estimate.margin is not None:
        reduced["error_y"] = {"array": [estimate.margin], "color": BLUE, "thickness": 1.5}
    return [
        reduced,
        trace("full table", record.table.rows, estimate.full, "square", INK),
        trace("random rows", kept, estimate.random, "diamond", ORANGE),
    ]
