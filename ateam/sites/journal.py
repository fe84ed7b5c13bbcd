"""The replies of the sites' finished tasks, from which a run that was cut short goes on.

A request depends only on the replies before it, so a resumed run asks the same questions.
"""

import json
from base64 import b64decode, b64encode
from dataclasses import fields, is_dataclass
from typing import Any, NamedTuple

import numpy as np

from ateam.results.labels import classes_from_json, classes_to_json
from ateam.sites.committee import Patterns
from ateam.sites.scoring import Scored
from ateam.sites.searching import Proposal
from ateam.tables.table import Column, Table
from ateam.team.checkpoint import Journal

KINDS = {kind.__name__: kind for kind in (Column, Patterns, Proposal, Scored, Table)}
"""What a reply may be made of, besides plain values. The file holds no pickle, and no code."""


class Exchange(NamedTuple):
    reply: Any
    sent: int
    """The bytes that left the site."""
    received: int


class Replies(Journal[Exchange]):
    """A reply for each key."""

    _is_empty = True

    def record(self, key: str, exchange: Exchange) -> Exchange:
        """Gives it back as a resumed run would read it, so that even the byte counts repeat."""
        values = _to_json(exchange.reply), exchange.sent, exchange.received
        self._is_empty = False
        self._append(key, *values)
        return self._entry(key, *json.loads(json.dumps(values)))

    def discard(self) -> None:
        """Finished tasks are worth keeping even before they add up to a result."""
        if self._is_empty:
            super().discard()

    def _entry(self, key: str, *values: Any) -> Exchange:
        reply, sent, received = values
        return Exchange(_from_json(reply), sent, received)


def _to_json(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "fiu":
            return {"classes": classes_to_json(value)}
        return {"array": [value.dtype.str, value.shape, b64encode(value.tobytes()).decode()]}
    if isinstance(value, list):
        return [*map(_to_json, value)]
    if is_dataclass(value):
        return {type(value).__name__: [_to_json(getattr(value, at.name)) for at in fields(value)]}
    if isinstance(value, tuple):
        return {type(value).__name__: [*map(_to_json, value)]}
    return value.item() if isinstance(value, np.generic) else value


def _from_json(stored: Any) -> Any:
    if isinstance(stored, list):
        return [*map(_from_json, stored)]
    if not isinstance(stored, dict):
        return stored
    ((kind, parts),) = stored.items()
    if kind == "classes":
        return classes_from_json(parts)
    if kind == "array":
        dtype, shape, data = parts
        return np.frombuffer(b64decode(data), dtype).reshape(shape).copy()
    return tuple(_from_json(parts)) if kind == "tuple" else KINDS[kind](*_from_json(parts))
