"""Classes as JSON, with their type and spelling."""

from collections.abc import Callable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ateam.errors import InputError

_FROM_TEXT: dict[type, Callable[[str], Any]] = {
    datetime: datetime.fromisoformat,  # before date, of which it is a kind
    date: date.fromisoformat,
    time: time.fromisoformat,
    Decimal: Decimal,
}


def classes_to_json(classes: NDArray[Any]) -> dict[str, Any]:
    plain = classes.astype(np.int64) if classes.dtype.kind in "Mm" else classes
    return {"dtype": classes.dtype.str, "labels": [_to_json(label) for label in plain.tolist()]}


def classes_from_json(stored: dict[str, Any]) -> NDArray[Any]:
    labels = np.fromiter(map(_from_json, stored["labels"]), object)
    return labels.astype(stored["dtype"])


def _to_json(label: Any) -> Any:
    label = label.item() if isinstance(label, np.generic) else label
    if isinstance(label, str | int) or (isinstance(label, float) and np.isfinite(label)):
        return label
    if isinstance(label, float):
        return {"float": str(label)}
    if isinstance(label, bytes):
        return {"bytes": label.hex()}
    if type(label).__name__ == "Interval":  # what pandas.cut makes
        return {"Interval": [_to_json(label.left), _to_json(label.right), label.closed]}
    for kind in _FROM_TEXT:
        if isinstance(label, kind):
            return {kind.__name__: str(label)}
    raise InputError(
        f"Labels of the type {type(label).__name__} cannot be saved. Use texts or numbers."
    )


def _from_json(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    ((tag, value),) = stored.items()
    if tag == "Interval":
        import pandas as pd

        return pd.Interval(*map(_from_json, value))
    readers = {kind.__name__: read for kind, read in _FROM_TEXT.items()}
    return (readers | {"float": float, "bytes": bytes.fromhex})[tag](value)
