"""Conformance checks that authors run on their own agents and evaluators."""

from ateam.testing.agent import check_agent
from ateam.testing.contract import ConformanceError
from ateam.testing.evaluator import check_evaluator

__all__ = ["ConformanceError", "check_agent", "check_evaluator"]
