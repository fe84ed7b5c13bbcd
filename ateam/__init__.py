"""Shrink a labelled table, rows and columns together, and say what that costs."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if not (Path(__file__).parent / "agents").is_dir():
    # A checkout without symbolic links: agents/ and memory/ lie beside this package.
    __path__.append(str(Path(__file__).parent.parent))

if TYPE_CHECKING:
    from ateam.agents.base import Agent
    from ateam.agents.constructors import Constructor
    from ateam.errors import InputError
    from ateam.estimators import AttributeSelector, InstanceSelector, ReducedClassifier
    from ateam.evaluators.base import Evaluator
    from ateam.evaluators.moves import Move
    from ateam.evaluators.objective import Objective
    from ateam.evaluators.pricer import Pricer
    from ateam.evaluators.walk import Walk
    from ateam.memory.policies import PickPolicy, ReplacePolicy
    from ateam.memory.selection import Selection, Solution
    from ateam.results.loading import load
    from ateam.results.result import Result
    from ateam.results.running import reduce
    from ateam.sites.running import reduce_sites
    from ateam.studies.running import run_experiment
    from ateam.studies.study import read_study
    from ateam.team.jobs import AgentError
    from ateam.team.stopping import StopRule, Tally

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
__all__ = [
    "Agent",
    "AgentError",
    "AttributeSelector",
    "Constructor",
    "Evaluator",
    "InputError",
    "InstanceSelector",
    "Move",
    "Objective",
    "PickPolicy",
    "Pricer",
    "ReducedClassifier",
    "ReplacePolicy",
    "Result",
    "Selection",
    "Solution",
    "StopRule",
    "Tally",
    "Walk",
    "load",
    "read_study",
    "reduce",
    "reduce_sites",
    "run_experiment",
]


def __getattr__(name: str) -> Any:
    if name in ("report", "testing"):
        return import_module(f"ateam.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'ateam' has no attribute {name!r}")
    return getattr(import_module(f"ateam.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
