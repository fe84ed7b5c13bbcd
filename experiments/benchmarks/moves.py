"""How fast row moves are priced, beside refitting scikit-learn's 1-NN for each.

Every add, drop or swap that gets a price counts as one move. The refit trains on the changed
selection and classifies the whole table, on arrays that are encoded beforehand and with
scikit-learn's validation switched off; it uses the faster of brute force and a k-d tree. The
plain-Python agent calls `try_move` for random drops, adds and swaps in equal parts, and takes
those that pay. All columns are kept, and rates are per second of CPU time on one core.
"""

import time
from collections.abc import Callable

import numpy as np
from sklearn import config_context
from sklearn.neighbors import KNeighborsClassifier

from ateam import Agent, Objective, Walk
from ateam.evaluators.nearest.evaluator import NearestEvaluator
from ateam.tables.encoding import Encoding
from ateam.tables.frames import table_from
from experiments.benchmarks.common import load, show, verdict

SHARES = (0.02, 0.1)
"""Of the rows that are kept."""


class RandomMoves(Agent):
    """What a user might write first."""

    rounds: int = 300

    def improve(self, walk: Walk) -> None:
        n_rows = len(walk.objective.table)
        for joiner, place in walk.rng.integers(n_rows, size=(self.rounds, 2)).tolist():
            rows = walk.rows
            leaver = rows[place % len(rows)]
            best = min(
                walk.try_move(drop_rows=[leaver]),
                walk.try_move(add_rows=[joiner]),
                walk.try_move(add_rows=[joiner], drop_rows=[leaver]),
                key=lambda move: move.delta,
            )
            if best.delta < 0:
                walk.take(best)


def rate(price_some: Callable[[], int], seconds: float) -> float:
    """Moves a second, after one call that may compile."""
    price_some()
    moves, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        moves += price_some()
    return moves / spent


def rates(name: str, share: float, seconds: float) -> tuple[int, float, float, float, float]:
    """The kept rows, and the rates of the refit, the kernel, its passes and the agent."""
    table, rng = table_from(*load(name)).table, np.random.default_rng(0)
    table = Encoding.fit(table, "min-max").encode(table)
    size, columns = round(share * len(table)), np.arange(table.n_columns)
    # Room to spare, so that adds are priced and not merely refused.
    objective = Objective(table, np.ones(len(table)), 2 * size, len(columns), row_price=0.001)
    start = objective.but(max_rows=size).repair(rng.permutation(len(table)), columns, rng)
    others = np.setdiff1d(objective.candidates, start.rows)

    def walk() -> Walk:
        return Walk(NearestEvaluator(), objective, start, rng, budget=2**60)

    def refit(algorithm: str) -> int:
        rows = np.r_[start.rows[1:], rng.choice(others)]
        model = KNeighborsClassifier(1, algorithm=algorithm)
        model.fit(table.features[rows], table.labels[rows])
        np.mean(model.predict(table.features) == table.labels)
        return 1

    still = walk()

    def passes() -> int:
        candidates = still.propose("rows", among=others)
        next(still.price(candidates))
        return len(candidates.items)

    def agent() -> int:
        RandomMoves().improve(walk())
        return 3 * RandomMoves().rounds

    with config_context(assume_finite=True, skip_parameter_validation=True):
        refits = max(rate(lambda how=how: refit(how), seconds) for how in ("brute", "kd_tree"))
    each_pass = rate(passes, seconds)
    # A pass prices adding its candidate, and swapping it for each kept row.
    return size, refits, each_pass * (size + 1), each_pass, rate(agent, seconds)


def run(quick: bool) -> None:
    cases = [(name, share) for name in ("credit", "segment") for share in SHARES]
    measured = [(name, *rates(name, share, 0.25 if quick else 2)) for name, share in cases]
    show(
        "The kernel: at least 1,000 times the refit",
        ["set", "kept rows", "refits/s", "kernel moves/s", "passes/s", "times", "target"],
        [
            (name, size, refits, moves, passes, moves / refits, verdict(moves >= 1000 * refits))
            for name, size, refits, moves, passes, _ in measured
        ],
    )
    show(
        "A plain-Python agent: on credit, 50,000 calls a second or 100 times the refit",
        ["set", "kept rows", "refits/s", "try_move calls/s", "times", "target"],
        [
            (name, size, refits, calls, calls / refits, _agent_verdict(name, calls, refits))
            for name, size, refits, _, _, calls in measured
        ],
    )


def _agent_verdict(name: str, calls: float, refits: float) -> str:
    return verdict(calls >= min(50_000, 100 * refits)) if name == "credit" else ""
