from math import inf, nan

import numpy as np
import pytest

from ateam import Evaluator, Pricer, Selection, Solution
from ateam.evaluators.moves import Change
from ateam.reduction.crew import EVALUATORS
from ateam.testing import ConformanceError, check_evaluator


class Sound(Evaluator):
    """Any function of the selection will do."""

    def loss(self, objective, selection):
        return (selection.rows.sum() * 7 + selection.columns.sum() * 13) % 101 / 101


@pytest.mark.parametrize("evaluator", [*EVALUATORS, {"use": "refit", "classifier": "knn"}, Sound])
def test_a_sound_evaluator_passes(evaluator):
    check_evaluator(evaluator)


def answering(**methods):
    return type("Faulty", (Sound,), {"__module__": __name__, **methods})


def pricing(**methods):
    faulty = type("FaultyPricer", (Pricer,), methods)
    return answering(pricer=lambda self, *arguments: faulty(self, *arguments))


def ignore_tabu(self, candidates, work_left):
    leaver, kept = next(iter(candidates.tabu)), self.position.selection.rows
    change = Change(drop_rows=(leaver,)) if leaver in kept else Change()
    return [(change, self.loss_after(change))]


def drop_all(self, candidates, work_left):
    return [(Change(drop_columns=tuple(self.position.selection.columns.tolist())), 0.0)]


def scribble(self, objective, selection):
    objective.table.features[0] += 1
    return 0.5


@pytest.mark.parametrize(
    ("evaluator", "advice"),
    [
        (answering(loss=lambda *_: 17), "from 0 to 1"),
        (answering(loss=lambda *_: nan), "from 0 to 1"),
        (answering(loss=lambda *_: None), "from 0 to 1"),
        (answering(loss=lambda *_: inf), "every loss is infinite"),
        (answering(loss=lambda *_: np.random.default_rng().random()), "two answers"),
        (answering(loss=lambda *_: 1 / 0), "raised ZeroDivisionError"),
        (answering(loss=scribble), "writes to the objective"),
        (answering(loss_work=lambda *_: 0), "above 0"),
        (answering(starts=lambda *_: Selection([0], [0])), "`starts` gave"),
        (pricing(loss_after=lambda self, change: self.loss), "`loss_after` says"),
        (pricing(apply=lambda self, change, loss: None), "`apply` does not make"),
        (pricing(apply=lambda self, change, loss: self.position.apply(change)), "`apply` the cost"),
        (pricing(cheapest_first=lambda self, priced: list(priced)), "cheapest move first"),
        (pricing(price=ignore_tabu), "tabu"),
        (pricing(price=drop_all), "which breaks a limit"),
        (pricing(sweep=lambda self, *_: Solution(self.position.selection, 0)), "`sweep` the cost"),
        (pricing(row_losses=lambda self: np.zeros(2)), "`row_losses`"),
    ],
)
def test_a_fault_is_caught_and_explained(evaluator, advice):
    with pytest.raises(ConformanceError, match=advice):
        check_evaluator(evaluator)
