"""The summary of an experiment, as tables of text."""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import NamedTuple

from ateam.studies.record import Comparison, Entry, StudyRecord, by_method
from ateam.studies.statistics import LEVEL

NO_SHARES = ("neg_", "d2_", "matthews", "mutual_info")
"""Metrics that start so are not shown as percentages."""
FAILED, LEFT_OUT = "failed", "n/a"
OF_THE_TEAM = (
    *("agents", "constructors", "population", "pick", "replace"),
    *("stop", "window", "islands", "order", "time"),
)


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: tuple[str, ...] = ()
    best: frozenset[tuple[int, int]] = frozenset()
    """The row and the column of each cell to be set in bold."""


def design_of(record: StudyRecord) -> str:
    """How the figures came about, in a sentence or two."""
    repeated = f", repeated {record.repeats} times" if record.repeats > 1 else ""
    cut = [each for each in record.data if each.tested_folds < record.folds]
    partly = ", ".join(f"{each.tested_folds} of {each.name}" for each in cut)
    return (
        f"Stratified {record.folds}-fold cross-validation{repeated}, with "
        f"seed{'s' * (len(record.seeds) > 1)} {', '.join(map(str, record.seeds))}: "
        f"{record.cells} cells. Scores are on the test folds, as mean ± standard deviation."
        + (f" Folds tested: {partly}." if cut else "")
    )


def tables_of(record: StudyRecord) -> Iterator[TextTable]:
    """For each classifier: scores with ranks and tests, sizes, times, and what else all have."""
    names = [each.name for each in record.data]
    for comparison in record.comparisons:
        scores = _scores(comparison, names, record.metric)
        yield scores._replace(notes=(*_own_classifiers(record), *scores.notes))
        done = [entry for entry in comparison.entries if entry.score is not None]
        if not done:
            continue
        shown: dict[str, Callable[[list[Entry]], str]] = {"Rows % / columns % kept": _sizes}
        if all(entry.bytes is not None for entry in done):
            shown["Kilobytes that left the sites"] = lambda own: f"{_mean(own, 'bytes') / 1e3:,.0f}"
        if _share_an_objective(record) and all(entry.search_cost is not None for entry in done):
            title = "Cost that the search reached on the training folds"
            shown[title] = lambda own: f"{_mean(own, 'search_cost'):.4f}"
        shown["CPU seconds a cell"] = lambda own: f"{_mean(own, 'cpu_seconds'):.3f}"
        for title, show in shown.items():
            header = ["method", *names, "mean"]
            yield TextTable(f"{title}, {comparison.classifier}", header, _rows(comparison, show))


def _own_classifiers(record: StudyRecord) -> Iterator[str]:
    for classifier in dict.fromkeys(each.classifier for each in record.methods if each.classifier):
        names = [each.name for each in record.methods if each.classifier == classifier]
        yield f"Classified by {classifier}: {'; '.join(names)}."


def _share_an_objective(record: StudyRecord) -> bool:
    """Costs compare only between teams that were given the same task."""
    first, *others = (each.settings | dict.fromkeys(OF_THE_TEAM) for each in record.methods)
    settled = first.get("scaling") and (first.get("max_rows") or first.get("clustering"))
    return bool(settled and others and all(other == first for other in others))


def _rows(comparison: Comparison, show: Callable[[list[Entry]], str]) -> list[list[str]]:
    """For each method its name, a cell for each data set, and one for all of them."""

    def cell(entries: list[Entry]) -> str:
        if any(entry.failed for entry in entries):
            return FAILED
        return show(entries) if all(entry.cells for entry in entries) else LEFT_OUT

    methods = by_method(comparison.entries).items()
    return [[name, *(cell([each]) for each in own), cell(own)] for name, own in methods]


def _mean(entries: list[Entry], measure: str) -> float:
    return fmean(getattr(entry, measure) for entry in entries)


def _sizes(entries: list[Entry]) -> str:
    rows = 100 * _mean(entries, "row_share")
    return f"{rows:.{1 if rows >= 1 else 2}f} / {100 * _mean(entries, 'column_share'):.0f}"


def _scores(comparison: Comparison, names: list[str], metric: str) -> TextTable:
    unit, scale, decimals = ("", 1, 3) if metric.startswith(NO_SHARES) else (" %", 100, 1)

    def show(entries: list[Entry]) -> str:
        deviation = entries[0].deviation if len(entries) == 1 else None
        spread = "" if deviation is None else f" ± {scale * deviation:.{decimals}f}"
        return f"{scale * _mean(entries, 'score'):.{decimals}f}{spread}"

    rows, ranks = _rows(comparison, show), comparison.mean_ranks
    best: set[tuple[int, int]] = set()
    for column in range(1, len(names) + 2):
        shown = {at: row[column].split()[0] for at, row in enumerate(rows)}
        values = {at: float(text) for at, text in shown.items() if text not in (FAILED, LEFT_OUT)}
        best |= {(at, column) for at, value in values.items() if value == max(values.values())}
    leader = next(iter(ranks), None)
    tests = {pair.second: pair for pair in comparison.pairs if pair.first == leader}
    for row in rows:
        row.append(f"{ranks[row[0]]:.2f}" if row[0] in ranks else "")
        if tests:
            pair = tests.get(row[0])
            row += [_p(pair.p), _p(pair.holm_p)] if pair else ["", ""]
    header = ["method", *names, "mean", "rank", *["p", "Holm p"] * bool(tests)]
    title = f"{metric.replace('_', ' ').capitalize()}{unit}, {comparison.classifier}"
    return TextTable(title, header, rows, tuple(_notes(comparison, len(names))), frozenset(best))


def _notes(comparison: Comparison, n_sets: int) -> Iterator[str]:
    if not comparison.pairs:
        yield "The tests need two data sets and two methods."
        return
    if comparison.friedman_p is not None:
        yield f"Friedman's test over {n_sets} data sets: p {_p(comparison.friedman_p, '= ')}."
    yield (
        f"The column p is Wilcoxon's test against {comparison.pairs[0].first}, which ranks best; "
        f"Holm p corrects it for {len(comparison.pairs)} pairs."
    )
    if apart := [pair for pair in comparison.pairs if pair.holm_p < LEVEL]:
        listed = "; ".join(f"{pair.first} and {pair.second}" for pair in apart)
        yield f"These differ at {LEVEL} after the correction: {listed}."
    elif len(comparison.pairs) * 2 / 2**n_sets >= LEVEL:
        yield f"{n_sets} data sets are too few for any pair to differ at {LEVEL} after it."
    else:
        yield f"No pair differs at {LEVEL} after it."


def _p(value: float, equals: str = "") -> str:
    return "< 0.001" if value < 0.001 else f"{equals}{value:.3f}"
