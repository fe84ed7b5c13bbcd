"""Writing down what a run found."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from math import inf, isfinite
from typing import Any

import numpy as np

from ateam.reduction.crew import Crew
from ateam.reduction.estimate import Estimate, search_score
from ateam.reduction.model import Model
from ateam.reduction.reducer import Reduction
from ateam.reduction.training import Training
from ateam.results.fingerprint import settings_as_json
from ateam.results.frontier import frontier_of
from ateam.results.record import Contribution, History, Record
from ateam.tables.sources import Source

CUT_SHORT = "the run was cut short"


@dataclass(frozen=True, eq=False)
class Origin:
    """The run behind a Result. It holds the whole table, and is not saved."""

    source: Source
    training: Training
    crew: Crew
    reduction: Reduction

    def record(self, estimate: Estimate | None, **facts: Any) -> Record:
        """`facts` are the Record's fields that only the run itself knows."""
        understood, steps = self.source.understood, self.reduction.steps
        table = understood.table
        return Record(
            version=version("ateam"),
            table=understood.describe()["table"],
            target_basis=understood.target_basis,
            classifier=self.crew.classifier.name,
            metric=self.crew.settings.metric,
            estimate=estimate,
            frontier=frontier_of(self.reduction),
            agents=self._contributions(),
            classes=[str(label) for label in table.classes],
            class_counts=np.bincount(table.labels, minlength=len(table.classes)).tolist(),
            set_aside=understood.set_aside,
            notices=[*understood.notices, *self._advice(estimate)],
            settings=settings_as_json(self.training.settings),
            history=History(
                agent=[step.agent for step in steps],
                cost=[finite(step.cost) for step in steps],
                best_cost=[finite(step.best_cost) for step in steps],
                work=[int(step.work) for step in steps],
                improved=[bool(step.improved) for step in steps],
            ),
            **self.facts_of(self.reduction.model),
            **facts,
        )

    def facts_of(self, model: Model) -> dict[str, Any]:
        """The Record's fields that differ from one frontier point to the next."""
        table, kept = self.training.table, model.kept
        names = dict.fromkeys(column.name for column in kept.columns)
        return {
            "rows": model.rows.tolist(),
            "columns": list(names),
            "dropped_columns": [each.name for each in table.columns if each.name not in names],
            "kept_class_counts": np.bincount(kept.labels, minlength=len(kept.classes)).tolist(),
            "scaling": model.encoding.scaling,
            "search_score": finite(search_score(model, self.training, self.crew)),
        }

    def _advice(self, estimate: Estimate | None) -> Iterator[str]:
        if self.reduction.finished and self.reduction.limit is None:
            yield "No smaller size did as well. Give max_rows or tolerance to get one all the same."
        elif estimate and estimate.full - estimate.reduced > (estimate.difference_margin or inf):
            settings = self.training.settings
            limits = [
                name for name in ("max_rows", "max_columns", "time") if getattr(settings, name)
            ]
            remedy = (
                f"A higher {' or '.join(limits)}" if limits else "More effort or less tolerance"
            )
            yield f"The full table scores measurably higher. {remedy} may close the gap."

    def _contributions(self) -> dict[str, Contribution]:
        steps = self.reduction.other_steps + self.reduction.steps
        jobs = Counter(step.agent for step in steps)
        improvements = Counter(step.agent for step in steps if step.improved)
        return {
            agent.name: Contribution(jobs=jobs[agent.name], improvements=improvements[agent.name])
            for agent in self.crew.team.agents
        }


def finite(value: float) -> float | None:
    return float(value) if isfinite(value) else None
