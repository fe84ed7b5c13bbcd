"""Writing down what an experiment's cells came to."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ateam.results.files import write_json
from ateam.results.fingerprint import settings_as_json
from ateam.studies.markup import latex_of, markdown_of
from ateam.studies.plan import Plan, Planned
from ateam.studies.recipe import Recipe
from ateam.studies.record import (
    LATEX,
    MARKDOWN,
    RESULTS,
    Comparison,
    Measures,
    MethodFacts,
    Place,
    StudyRecord,
)
from ateam.studies.settings import Variant
from ateam.studies.shorthand import label_of
from ateam.studies.statistics import compare, entry_of
from ateam.tables.writing import composed_csv

Answers = Mapping[str, Measures | str]
"""By a cell's key, its measures or else why it failed."""
MOST_ERRORS_SHOWN = 10


def write_results(
    folder: Path, plan: Plan, cells: Sequence[Planned], answers: Answers, **facts: Any
) -> None:
    """`facts` are the record's fields that only the run itself knows."""
    experiment = plan.experiment
    methods = [_facts_of(variant) for variant in plan.variants]
    failures = Counter(
        (cell.place.method, answer)
        for cell in cells
        if isinstance(answer := answers[cell.key], str)
    )
    record = StudyRecord(
        **{name: getattr(experiment, name) for name in ("title", "folds", "repeats", "seeds")},
        fold_seed=experiment.fold_seed,
        metric=plan.metric,
        cells=len(cells),
        failed=failures.total(),
        data=list(plan.facts.values()),
        methods=methods,
        comparisons=_comparisons(plan, methods, cells, answers),
        notices=plan.notices
        + [
            f"{method} failed in {count} of its cells: {why}"
            for (method, why), count in failures.most_common(MOST_ERRORS_SHOWN)
        ],
        settings=settings_as_json(
            (
                experiment.given
                | {"data": [each.model_dump(exclude_unset=True) for each in experiment.data]}
                | {"methods": [each.given for each in experiment.methods]}
            ).items()
        ),
        versions=plan.versions,
        **facts,
    )
    write_json(folder, record.model_dump())
    _write_cells(folder / RESULTS, methods, cells, answers)
    (folder / MARKDOWN).write_text(markdown_of(record), encoding="utf-8")
    (folder / LATEX).write_text(latex_of(record), encoding="utf-8")


def _facts_of(variant: Variant) -> MethodFacts:
    own = variant.method.classifier
    settings = Recipe.of(variant.method, own, 0).as_json()
    del settings["seed"]
    return MethodFacts(
        name=variant.label,
        family=variant.family,
        sweep=settings_as_json(variant.point.items()),
        classifier=None if own is None else label_of(own),
        settings=settings,
    )


def _comparisons(
    plan: Plan, methods: Sequence[MethodFacts], cells: Sequence[Planned], answers: Answers
) -> list[Comparison]:
    grouped: dict[tuple[str, str, str], list[Measures | None]] = defaultdict(list)
    for place, key, _ in cells:
        answer = answers[key]
        own = grouped[place.data, place.method, place.classifier]
        own.append(None if isinstance(answer, str) else answer)
    return [
        compare(
            classifier,
            [
                entry_of(data, each.name, grouped[data, each.name, each.classifier or classifier])
                for each in methods
                for data in plan.facts
            ],
        )
        for classifier in map(label_of, plan.experiment.classifiers)
    ]


def _write_cells(
    path: Path, methods: Sequence[MethodFacts], cells: Sequence[Planned], answers: Answers
) -> None:
    points = {
        each.name: {f"sweep.{key}": value for key, value in each.sweep.items()} for each in methods
    }
    swept = dict.fromkeys(key for point in points.values() for key in point)
    header = [*Place.model_fields, *swept, *Measures.model_fields, "error"]
    lines = []
    for place, key, _ in cells:
        answer = answers[key]
        outcome = {"error": answer} if isinstance(answer, str) else vars(answer)
        line = vars(place) | points[place.method] | outcome
        lines.append([line.get(name) for name in header])
    path.write_bytes(composed_csv([header, *lines]))
