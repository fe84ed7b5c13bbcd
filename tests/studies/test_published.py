"""configs/models.yaml is the published method."""

from pathlib import Path

import numpy as np
import pytest

from ateam.baselines import ReliefF
from ateam.clustering import SimilarityCoefficient
from ateam.distances import nearest_rows
from ateam.studies.plan import Plan
from ateam.studies.recipe import Recipe
from ateam.tables.sources import open_source
from ateam.team.runtime import Runtime

MODELS = {
    variant.label: variant.method
    for variant in Plan(Path(__file__).parents[2] / "configs" / "models.yaml").variants
}
ROW_AGENTS, COLUMN_AGENTS = {"tabu-rows", "local-rows"}, {"tabu-columns"}
BOTH = {"local-both", "annealing"}


@pytest.fixture(scope="module")
def wine():
    return open_source("sklearn:wine").understood.table


@pytest.fixture
def searched(wine, monkeypatch):
    """A model's only search, and its outcome."""
    found, solve = [], Runtime.solve

    def recording(self, searches, watch=None):
        outcomes = solve(self, searches, watch)
        found.extend(zip(searches, outcomes, strict=True))
        return outcomes

    def searched(method, classifier="1nn"):
        found.clear()
        Recipe.of(method, classifier, 0).apply(wine, wine)
        (only,) = found
        return only

    monkeypatch.setattr(Runtime, "solve", recording)
    return searched


@pytest.mark.parametrize(("model", "n_columns"), [("A", 13), ("B", 6)])
def test_two_models_keep_every_row_and_search_nothing(wine, model, n_columns):
    facts = Recipe.of(MODELS[model], "1nn", 0).apply(wine, wine).facts
    assert (facts["rows"], facts["columns"], facts["jobs"]) == (178, n_columns, 0)


@pytest.mark.parametrize(
    ("model", "kinds", "agents"),
    [
        ("C", {"rows"}, ROW_AGENTS),
        ("D", {"rows"}, ROW_AGENTS),
        ("E", {"columns"}, COLUMN_AGENTS),
        ("F", {"rows", "columns"}, ROW_AGENTS | COLUMN_AGENTS),
    ],
)
def test_the_original_agents_lower_the_error_count_of_one_row_from_each_cluster(
    searched, model, kinds, agents
):
    search, outcome = searched(MODELS[model])
    table = search.objective.table
    assert search.objective.searches == kinds
    assert table.n_columns == (int(13 * ReliefF().size) if model == "D" else 13)
    assert [step.agent for step in outcome.steps[:6]] == ["random-start"] * 6
    assert {step.agent for step in outcome.steps[6:]} == agents | BOTH
    clusters = SimilarityCoefficient().label(table, None)
    for selection, cost in outcome.solutions:
        assert sorted(clusters[selection.rows]) == list(range(clusters.max() + 1))
        view = table.take_columns(selection.columns)
        kept, own_place = view.take(selection.rows), np.full(len(table), -1)
        own_place[selection.rows] = np.arange(len(kept))
        nearest, distances = nearest_rows(kept, view, 2, skip=own_place)
        wrong = kept.labels[nearest[:, 0]] != table.labels
        tied = distances[:, 0] == distances[:, 1]
        assert (wrong & ~tied).mean() - 1e-6 <= cost <= (wrong | tied).mean() + 1e-6


def test_a_tree_is_scored_by_its_errors_on_the_training_fold(searched):
    search, outcome = searched(MODELS["F"].changed({"stop.0.count": 8}), "tree")
    selection, cost = outcome.solutions[0]
    view = search.objective.table.take_columns(selection.columns)
    answers = search.evaluator.classifier.fit(view.take(selection.rows)).predict(view)
    assert cost == pytest.approx(np.mean(answers != view.labels), abs=1e-6)


def test_the_first_population_is_random_and_unimproved(searched):
    search, outcome = searched(MODELS["F"].changed({"stop.0.count": 6}))
    selections = [solution.selection for solution in outcome.solutions]
    assert len({each.rows.tobytes() for each in selections}) == 6
    assert len({each.columns.tobytes() for each in selections}) == 6
    assert max(step.work for step in outcome.steps) < search.job_work / 2
