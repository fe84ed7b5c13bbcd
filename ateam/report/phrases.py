"""Phrases, axis titles and lists that every kind of report uses."""

from ateam.report.drawing import LONGEST_TICK, Drawing, axis
from ateam.report.page import Names
from ateam.results.record import Shape
from ateam.wording import in_percent, shortened, shown

MOST_NAMES, LONGEST_NAME = 60, 40
PLUS_MINUS = "\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}"


def metric_name(metric: str) -> str:
    return {"f1_macro": "macro F1", "roc_auc": "ROC AUC"}.get(metric, metric.replace("_", " "))


def gap(difference: float, metric: str, margin: float | None = None) -> str:
    """The size of a difference between two scores, such as "1.2 ± 0.8 points"."""
    sizes = [abs(difference)] if margin is None else [abs(difference), margin]
    numbers = PLUS_MINUS.join(shown(size, metric).removesuffix("%") for size in sizes)
    return numbers + " points" * in_percent(metric)


def score_axis(metric: str, title: str = "{}") -> Drawing:
    return axis(title.format(metric_name(metric)), tickformat="~%" if in_percent(metric) else "")


def with_margin(score: float, margin: float | None, metric: str) -> str:
    if margin is None:
        return shown(score, metric)
    return shown(score, metric).removesuffix("%") + PLUS_MINUS + shown(margin, metric)


def task(classifier: str, table: Shape) -> str:
    return (
        f"The classifier is {shortened(classifier, LONGEST_NAME)}, and it predicts "
        f"“{shortened(table.target, LONGEST_NAME)}” ({table.classes:,} classes)."
    )


def made_by(version: str, seconds: float) -> str:
    return f"Made by ateam {version} in {seconds:,.1f} seconds. The figures are in result.json."


def column_lists(kept: list[str], dropped: list[str], set_aside: dict[str, str]) -> list[Names]:
    aside = [f"{shortened(name, LONGEST_TICK)}: {why}" for name, why in set_aside.items()]
    lists = {"Kept": kept, "Dropped": dropped, "Set aside before the search": aside}
    return [
        Names(
            title,
            [shortened(name, LONGEST_NAME) for name in names[:MOST_NAMES]],
            len(names),
            names is kept,
        )
        for title, names in lists.items()
    ]
