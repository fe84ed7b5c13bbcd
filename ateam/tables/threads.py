"""Reading the parts of a long table side by side. numpy and Arrow release the GIL."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Outcome = TypeVar("Outcome")

LONG = 100_000
MOST_THREADS = 8


def for_each(work: Callable[[Part], Outcome], parts: Iterable[Part], size: int) -> list[Outcome]:
    """The outcomes in order. `size` counts the cells or bytes of one part."""
    if size < LONG:
        return list(map(work, parts))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        return list(pool.map(work, parts))
