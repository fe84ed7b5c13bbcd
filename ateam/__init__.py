"""Shrink a labelled table, rows and columns together, and say what that costs."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if not (Path(__file__).parent / "agents").is_dir():
    # A checkout without symbolic links: agents/ and memory/ lie beside this package.
    __path__.append(str(Path(__file__).parent.parent))

if TYPE_CHECKING:
    from ateam.agents.base import Agent as Agent
    from ateam.agents.constructors import Constructor as Constructor
    from ateam.errors import InputError as InputError
    from ateam.estimators import AttributeSelector as AttributeSelector
    from ateam.estimators import InstanceSelector as InstanceSelector
    from ateam.estimators import ReducedClassifier as ReducedClassifier
    from ateam.evaluators.base import Evaluator as Evaluator
    from ateam.evaluators.moves import Move as Move
    from ateam.evaluators.objective import Objective as Objective
    from ateam.evaluators.pricer import Pricer as Pricer
    from ateam.evaluators.walk import Walk as Walk
    from ateam.memory.policies import PickPolicy as PickPolicy
    from ateam.memory.policies import ReplacePolicy as ReplacePolicy
    from ateam.memory.selection import Selection as Selection
    from ateam.memory.selection import Solution as Solution
    from ateam.results.loading import load as load
    from ateam.results.result import Result as Result
    from ateam.results.running import reduce as reduce
    from ateam.sites.running import reduce_sites as reduce_sites
    from ateam.studies.running import run_experiment as run_experiment
    from ateam.studies.study import read_study as read_study
    from ateam.team.jobs import AgentError as AgentError
    from ateam.team.stopping import StopRule as StopRule
    from ateam.team.stopping import Tally as Tally

# Imported on first use, so that `ateam --help` loads no numerical library.
_HOMES = {
    "Agent": "agents.base",
    "AgentError": "team.jobs",
    "AttributeSelector": "estimators",
    "Constructor": "agents.constructors",
    "Evaluator": "evaluators.base",
    "InputError": "errors",
    "InstanceSelector": "estimators",
    "Move": "evaluators.moves",
    "Objective": "evaluators.objective",
    "PickPolicy": "memory.policies",
    "Pricer": "evaluators.pricer",
    "ReducedClassifier": "estimators",
    "ReplacePolicy": "memory.policies",
    "Result": "results.result",
    "Selection": "memory.selection",
    "Solution": "memory.selection",
    "StopRule": "team.stopping",
    "Tally": "team.stopping",
    "Walk": "evaluators.walk",
    "load": "results.loading",
    "read_study": "studies.study",
    "reduce": "results.running",
    "reduce_sites": "sites.running",
    "run_experiment": "studies.running",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in ("report", "testing"):
        return import_module(f"ateam.{name}")
    if name == "__version__":
        return import_module("importlib.metadata").version("ateam")
    if name not in _HOMES:
        raise AttributeError(f"module 'ateam' has no attribute {name!r}")
    return getattr(import_module(f"ateam.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
