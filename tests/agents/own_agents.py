"""A user's file of agents."""

from ateam import Agent, Walk


class DropRedundant(Agent):
    """Drop rows while that costs nothing."""

    tries: int = 50

    def improve(self, walk: Walk) -> None:
        for row in walk.rng.permutation(walk.rows)[: self.tries]:
            move = walk.try_move(drop_rows=[row])
            if move.delta <= 0:
                walk.take(move)


class Restless(Agent):
    """Tries the impossible for ever, and shrugs off errors."""

    def improve(self, walk: Walk) -> None:
        while True:
            try:
                walk.take(walk.try_move(drop_rows=walk.rows))
            except Exception:
                continue


class Broken(Agent):
    def improve(self, walk: Walk) -> None:
        raise KeyError("no such thing")
