"""What is asked of every plug-in: it is a pure function of its arguments, and it ends."""

import ctypes
import pickle
import random
import threading
from collections.abc import Callable
from concurrent.futures import Future
from math import isclose
from typing import Any, TypeVar

import numpy as np

from ateam.evaluators.base import Evaluator
from ateam.evaluators.objective import Objective
from ateam.evaluators.walk import BudgetSpent
from ateam.memory.selection import Selection

Value = TypeVar("Value")


class ConformanceError(AssertionError):
    """A plug-in breaks its contract. The message says where, and what to mend."""


class Breach(Exception):
    """What is wrong, before the plug-in and the case are named."""


def require(holds: object, complaint: str) -> None:
    if not holds:
        raise Breach(complaint)


def same_cost(first: float, second: float) -> bool:
    """Up to the rounding of sums made in different orders."""
    return isclose(first, second, abs_tol=1e-9)


def cost_from_scratch(evaluator: Evaluator, objective: Objective, selection: Selection) -> float:
    price = objective.price(len(selection.rows), len(selection.columns))
    return evaluator.loss(objective, selection) + price


def examine(
    part: Any, case: str, objective: Objective, trial: Callable[[int], object], seconds: float
) -> None:
    """Hold `part` to the contract in one case. `trial` uses it from a seed, and says what came."""
    try:
        fields, shared, generators = _fields(part), _shared_arrays(objective), _generators()
        first, _, again = _within(seconds, lambda: [trial(seed) for seed in (0, 1, 0)])
        require(
            _shared_arrays(objective) == shared,
            "It writes to the objective or its table, which all jobs share. Copy an array first.",
        )
        require(
            _fields(part) == fields,
            "It keeps state on itself between calls. Use local variables, or "
            "`objective.prepared` for what is costly to compute.",
        )
        require(
            _generators() == generators,
            "It draws from the global generator of `numpy.random` or `random`. Use the "
            "generator that it is given, such as `walk.rng`.",
        )
        require(
            first == again,
            "The same seed gave two different results. Draw only from the generator that it is "
            "given, read no clock, and keep nothing in class attributes or globals.",
        )
    except Breach as breach:
        raise ConformanceError(f"{part.name}, with {case}: {breach}") from None
    except Exception as error:
        raised = f"It raised {type(error).__name__}: {error}"
        raise ConformanceError(f"{part.name}, with {case}: {raised}") from error


def _fields(part: Any) -> bytes:
    """Its state alone, because Ray sends a class that pickle cannot name by value."""
    try:
        return pickle.dumps(part.__getstate__())
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise Breach(
            f"It cannot be pickled, so it cannot go to other processes ({error}). "
            "Keep only plain values in its fields."
        ) from None


def _shared_arrays(objective: Objective) -> list[bytes]:
    table = objective.table
    arrays = [table.scaled, table.labels, table.points, table.features, *table.grid]
    arrays += [objective.weights, objective.fixed_point_weights, objective.candidates]
    arrays += [objective.clusters, objective.ranked_columns, objective.class_minimums]
    return [array.tobytes() for array in arrays]


def _generators() -> bytes:
    return pickle.dumps((np.random.get_state(), random.getstate()))  # noqa: NPY002


def _within(seconds: float, task: Callable[[], Value]) -> Value:
    """Run `task` on a thread, so that one that never ends can be reported."""
    future: Future[Value] = Future()

    def run() -> None:
        try:
            future.set_result(task())
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(seconds)
    if future.done():
        return future.result()
    # A bare `except` may swallow some of these, but not one that lands between two rounds.
    for _ in range(100):
        if thread.is_alive():
            ident, stop = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, stop)
            thread.join(0.01)
    raise Breach(
        f"It did not end within {seconds:g} seconds. A job ends when a call to the walk raises "
        f"{BudgetSpent.__name__}, so every round of a loop has to make one, such as `try_move`, "
        "and no bare `except` may surround it."
    )
