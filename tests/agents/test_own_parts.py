"""Agents, evaluators, policies and stop rules of a user's own."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml

import ateam
from ateam import AgentError, InputError
from ateam.reduction.crew import Crew
from ateam.reduction.reducer import Reducer
from ateam.reduction.training import Training
from ateam.team.runtime import open_runtime
from ateam.testing import check_agent
from tests.agents.own_agents import Broken, DropRedundant, Restless
from tests.reduction.runs import reduced, settings_of
from tests.samples import blobs, table_of

FILE = Path(__file__).with_name("own_agents.py")
TABLE = table_of(*blobs(90, noise_columns=0, spread=0.05))  # so tight that most rows are redundant
ALONE = {
    "max_rows": 30,
    "scaling": "min-max",
    "constructors": [{"use": "ranked-start", "breadth": 1, "polish": False}],
    "population": 2,
    "stop": [{"use": "jobs", "count": 6}],
}
"""Settings under which only the agents improve anything."""
EVALUATORS = ["nearest", "refit"]


def test_the_manuals_agent_keeps_the_contract():
    check_agent(DropRedundant)


@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_an_agent_does_the_same_however_it_is_named(evaluator):
    specs = [
        DropRedundant(tries=20),
        {"use": DropRedundant, "tries": 20},
        {"use": f"{FILE}:DropRedundant", "tries": 20},
        {"use": "tests.agents.own_agents:DropRedundant", "tries": 20},
        {"use": "tests.agents.own_agents.DropRedundant", "tries": "20"},
    ]
    first, *others = [reduced(TABLE, agents=[spec], evaluator=evaluator, **ALONE) for spec in specs]
    assert len(first.model.rows) < 20
    assert any(step.improved for step in first.steps if step.agent == "DropRedundant")
    assert all(other.steps == first.steps for other in others)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"use": DropRedundant, "tries": "many"}, "DropRedundant: tries: .*integer"),
        ({"use": DropRedundant, "trys": 5}, "Did you mean 'tries'"),
        ({"tries": 5}, "`use`"),
        ("tabu-row", "Did you mean 'tabu-rows'"),
        (f"{FILE}:Missing", "Cannot load .*Missing"),
        ("nowhere.py:DropRedundant", "Cannot load nowhere.py"),
        (f"{FILE}:Walk", "no agent"),
        (f"{FILE}:Dropredundant", "Did you mean 'DropRedundant'"),
        (str(FILE), "name a class in it"),
        ("DropRedundant", "file.py:Class"),
        (type("Plain", (), {"improve": print}), "Plain is no agent: it has to subclass Agent"),
        ({"use": "tabu-rows", "tenur": 2}, "The agent tabu-rows: "),
        (ateam.Agent, "abstract"),
    ],
)
def test_a_bad_agent_or_field_is_refused_before_any_work(spec, message):
    with pytest.raises(InputError, match=message):
        Crew(settings_of(agents=[spec]))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("mine.py:Mine", "line 2: PydanticUserError: .*type annotation"),
        ("mine:Mine", "No module named 'mine'. For the file here, write mine.py:Mine"),
    ],
)
def test_a_file_that_does_not_load_is_refused_with_the_reason(spec, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text("import ateam\nclass Mine(ateam.Agent):\n    tries = 5\n")
    with pytest.raises(InputError, match=message):
        Crew(settings_of(agents=[spec]))


@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_an_agent_that_keeps_trying_is_stopped_by_its_budget(evaluator):
    steps = reduced(TABLE, agents=[Restless], evaluator=evaluator, **ALONE).steps
    assert [step.agent for step in steps].count("Restless") == 4


@pytest.mark.parametrize("workers", [1, 2])
def test_an_agent_that_raises_stops_the_run_and_the_best_so_far_is_left(workers):
    settings = settings_of(agents=[Broken], **ALONE | {"window": 1})
    with open_runtime(workers) as runtime:
        reducer = Reducer(Training(TABLE, settings), Crew(settings), runtime)
        with pytest.raises(AgentError, match=r"(?s)agent Broken.*own_agents.py.*no such thing"):
            reducer.run()
    left = reducer.best_so_far()
    assert not left.finished
    assert np.mean(left.model.predict(TABLE.values[:, left.model.columns]) == TABLE.labels) > 0.9


class LikesColumnThree(ateam.Evaluator):
    def loss(self, objective, selection):
        return 0.1 if 3 in selection.columns else 0.9


class FirstOfEachClass(ateam.Constructor):
    def build(self, objective, evaluator, rng):
        return objective.repair([], [4], rng)


class PickWorst(ateam.PickPolicy):
    def pick(self, solutions, rng):
        asked.add("pick")
        return len(solutions) - 1


class ReplaceNone(ateam.ReplacePolicy):
    def replace(self, solutions, newcomer):
        asked.add("replace")


class GoodEnough(ateam.StopRule):
    cost: float

    def progress(self, tally):
        return float(bool(tally.best_costs) and tally.best_costs[-1] <= self.cost)


asked = set()


def test_an_own_evaluator_decides_what_is_kept():
    found = reduced(table_of(*blobs(60)), evaluator=LikesColumnThree, max_rows=6)
    assert found.model.columns.tolist() == [3]


def test_an_own_constructor_builds_the_first_selections():
    only = {"constructors": [FirstOfEachClass(polish=False)], "agents": [DropRedundant]}
    model = reduced(table_of(*blobs(60)), max_rows=9, scaling="min-max", **only).model
    assert (len(model.rows), model.columns.tolist()) == (3, [4])


def test_own_policies_and_stop_rules_are_asked():
    asked.clear()
    parts = {"pick": PickWorst, "replace": ReplaceNone(), "agents": [DropRedundant]}
    steps = reduced(TABLE, **ALONE | parts).steps
    assert asked == {"pick", "replace"}
    assert not any(step.improved for step in steps if step.agent == "DropRedundant")
    stop = [{"use": GoodEnough, "cost": 1}, {"use": "jobs", "count": 99}]
    assert len(reduced(TABLE, **ALONE | {"stop": stop}).steps) < 10


def config_beside_the_agents(folder, agents):
    """The folder is not the working one, from which Ray's workers could import anyway."""
    shutil.copy(FILE, folder / "my_agents.py")
    settings = ALONE | {"agents": agents, "estimate": False, "effort": "fast"}
    (folder / "team.yaml").write_text(yaml.safe_dump(settings))
    return folder / "team.yaml"


def test_what_a_failing_agent_leaves_is_saved(tmp_path):
    config = config_beside_the_agents(tmp_path, ["my_agents.py:Broken"])
    with pytest.raises(AgentError, match=r"my_agents\.py"):
        ateam.reduce(TABLE.values, TABLE.labels, config=config, out=tmp_path / "out", workers=1)
    assert np.mean(ateam.load(tmp_path / "out").predict(TABLE.values) == TABLE.labels) > 0.9


@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_an_agent_from_yaml_or_python_does_the_same_on_ray(two_nodes, tmp_path, evaluator):
    config = config_beside_the_agents(tmp_path, [{"use": "my_agents.py:DropRedundant", "tries": 9}])

    def rows(**given):
        result = ateam.reduce(
            TABLE.values, TABLE.labels, config=config, evaluator=evaluator, **given
        )
        return list(result.rows)

    on_threads = rows(workers=1)
    assert len(on_threads) < 25
    assert rows(ray=two_nodes, workers=1) == on_threads
    options = ALONE | {"agents": [DropRedundant(tries=9)], "evaluator": evaluator}
    model = ateam.ReducedClassifier(effort="fast", ray=two_nodes, n_jobs=1, options=options)
    assert model.fit(TABLE.values, TABLE.labels).rows_.tolist() == on_threads
