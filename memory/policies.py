"""Which solution a job starts from, and which one its result replaces."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from ateam.memory.selection import Solution
from ateam.plugins import Plugin, by_name


class PickPolicy(Plugin):
    @abstractmethod
    def pick(self, solutions: Sequence[Solution], rng: np.random.Generator) -> int:
        """The index of one of `solutions`, which come best first."""


class ReplacePolicy(Plugin):
    @abstractmethod
    def replace(self, solutions: Sequence[Solution], newcomer: Solution) -> int | None:
        """The index of the solution that gives way, or None to refuse the newcomer."""


class PickRandom(PickPolicy):
    """Any solution, with equal chances."""

    name = "random"

    def pick(self, solutions: Sequence[Solution], rng: np.random.Generator) -> int:
        return int(rng.integers(len(solutions)))


class PickTournament(PickPolicy):
    """The better of two random solutions."""

    name = "tournament"

    def pick(self, solutions: Sequence[Solution], rng: np.random.Generator) -> int:
        return int(rng.integers(len(solutions), size=2).min())


class PickBest(PickPolicy):
    """Always the best solution."""

    name = "best"

    def pick(self, solutions: Sequence[Solution], rng: np.random.Generator) -> int:
        return 0


class ReplaceWorst(ReplacePolicy):
    """The worst solution, if the newcomer is better."""

    name = "worst"

    def replace(self, solutions: Sequence[Solution], newcomer: Solution) -> int | None:
        return len(solutions) - 1 if newcomer.cost < solutions[-1].cost else None


class ReplaceSimilar(ReplacePolicy):
    """Of the solutions worse than the newcomer, the one most like it. Keeps more variety."""

    name = "similar"

    def replace(self, solutions: Sequence[Solution], newcomer: Solution) -> int | None:
        def differences(index: int) -> tuple[int, int]:
            ours, theirs = newcomer.selection, solutions[index].selection
            columns = np.setxor1d(ours.columns, theirs.columns, assume_unique=True)
            return len(columns), len(np.setxor1d(ours.rows, theirs.rows, assume_unique=True))

        worse = [index for index, held in enumerate(solutions) if held.cost > newcomer.cost]
        return min(reversed(worse), key=differences, default=None)


PICK_POLICIES: dict[str, type[PickPolicy]] = by_name(PickRandom, PickTournament, PickBest)
REPLACE_POLICIES: dict[str, type[ReplacePolicy]] = by_name(ReplaceWorst, ReplaceSimilar)
