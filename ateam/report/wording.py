"""Scores and names in words."""

from collections.abc import Sequence

from ateam.report.drawing import Drawing, axis
from ateam.report.page import Names
from ateam.results.portrait import shortened
from ateam.results.summary import shown

MOST_NAMES, LONGEST_NAME = 60, 48
PLUS_MINUS = "\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}"


def metric_name(metric: str) -> str:
    return {"f1_macro": "macro F1"}.get(metric, metric.replace("_", " "))


def in_percent(metric: str) -> bool:
    return shown(0, metric).endswith("%")


def gap(difference: float, metric: str, margin: float | None = None) -> str:
    """The size of a difference between two scores, such as "1.2 ± 0.8 points"."""
    sizes = [abs(difference)] if margin is None else [abs(difference), margin]
    numbers = PLUS_MINUS.join(shown(size, metric).removesuffix("%") for size in sizes)
    return numbers + " points" * in_percent(metric)


def score_axis(metric: str, title: str = "{}") -> Drawing:
    return axis(title.format(metric_name(metric)), tickformat="~%" if in_percent(metric) else "")


def share(part: float, whole: float) -> str:
    """To two digits, however small."""
    return f"{float(f'{100 * part / whole:.2g}'):f}".rstrip("0").rstrip(".") + "%"


def listed(title: str, names: Sequence[str], stressed: bool = False) -> Names:
    first = [shortened(name, LONGEST_NAME) for name in names[:MOST_NAMES]]
    return Names(title, first, len(names), stressed)
