"""Stacked generalisation (Wolpert, 1992)."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field, JsonValue, field_validator

from ateam.arrays import Floats
from ateam.classifiers.base import Classifier, Fitted
from ateam.tables.encoded import EncodedTable
from ateam.tables.strata import dealt


class Stacking(Classifier):
    """A final classifier learns from several members' probabilities for rows they did not see."""

    name = "stacking"

    members: tuple[JsonValue, ...] = Field(
        ({"use": "forest", "n_estimators": 30}, "knn", "logistic"), min_length=1
    )
    """Presets, each a name or `{use: name, parameter: value}`."""
    final: JsonValue = "logistic"
    """The preset that combines them."""
    folds: int = Field(3, ge=2)
    """With fewer rows than twice this for each class, the members are merely averaged."""

    @field_validator("members", "final")
    @classmethod
    def _only_presets(cls, given: Any) -> Any:
        from ateam.classifiers.catalogue import PRESETS, names_code

        for spec in given if isinstance(given, tuple) else [given]:
            if names_code(spec):
                raise ValueError(f"{spec} is none of the presets {', '.join(PRESETS)}")
        return given

    @cached_property
    def _parts(self) -> list[Classifier]:
        """The members, and last the final one."""
        from ateam.classifiers.catalogue import classifier_from

        return [classifier_from(spec) for spec in (*self.members, self.final)]

    def check(self) -> None:
        for part in self._parts:
            part.check()

    def train(self, table: EncodedTable, seed: int) -> Fitted:
        *members, final = self._parts
        trained = [member.train(table, seed) for member in members]
        if len(table) < 2 * self.folds * np.count_nonzero(table.class_counts):
            return Stack(trained, None)
        folds = dealt(table.labels, self.folds)
        opinions = np.empty((len(members), len(table), table.n_classes))
        for fold in range(self.folds):
            held, others = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
            taught, asked = table.take(others), table.take(held)
            opinions[:, held] = [each.train(taught, seed).predict_proba(asked) for each in members]
        return Stack(trained, final.train(_as_table(opinions, table), seed))

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        *members, final = self._parts
        held = n_rows // self.folds
        return final.work(n_rows, len(members) * n_classes, n_classes, n_queries) + sum(
            member.work(n_rows, n_features, n_classes, n_queries)
            + self.folds * member.work(n_rows - held, n_features, n_classes, held)
            for member in members
        )


@dataclass(frozen=True)
class Stack(Fitted):
    members: list[Fitted]
    final: Fitted | None

    def predict_proba(self, table: EncodedTable) -> Floats:
        opinions = np.array([member.predict_proba(table) for member in self.members])
        if self.final is None:
            return np.asarray(opinions.mean(axis=0))
        return self.final.predict_proba(_as_table(opinions, table))


def _as_table(opinions: Floats, table: EncodedTable) -> EncodedTable:
    """Members x rows x classes, as a column for each member and class, spread like z-scores."""
    scaled = np.concatenate([each.T for each in opinions], dtype=np.float32)
    levels = int((2**30 / len(scaled)) ** 0.5) - 1
    no_categories = np.zeros(len(scaled), int)
    return replace(table, scaled=scaled, n_categories=no_categories, levels=levels, span=3)
