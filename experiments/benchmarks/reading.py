"""Reading and understanding a table, beside pandas' reading alone.

`open_source` is what every command calls: it also decides each column's kind, finds ids and numbers
the categories. Both readers may use every core. A time is the least of several, with imports done.
"""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from ateam.tables.frames import table_from, values_for
from ateam.tables.sources import open_source
from experiments.benchmarks.common import load, show, timed, verdict

MOST_RATIO = 1.5
REPEATS = 7


def run(quick: bool) -> None:
    n_rows = 200_000 if quick else 1_000_000
    header = ("table", "MB", "pandas s", "ateam s", "ratio", "ratio of CPU time", "at most 1.5")
    with tempfile.TemporaryDirectory() as folder:
        show(f"Reading a CSV of {n_rows:,} rows", header, _files(Path(folder) / "t.csv", n_rows))
    header = ("table", "rows", "columns", "table_from ms", "values_for ms")
    show("Understanding a DataFrame", header, map(_frame, ("sonar", "credit", "pendigits")))


def _tables(n_rows: int) -> Iterator[tuple[str, pd.DataFrame]]:
    rng = np.random.default_rng(0)
    for name in ("pendigits", "adult"):
        X, y = load(name)
        yield f"{name}, resampled", X.assign(label=y).iloc[rng.integers(len(X), size=n_rows)]
    values = rng.normal(size=(n_rows, 10)).round(6)
    values[rng.random(values.shape) < 0.01] = np.nan
    frame = pd.DataFrame(values).add_prefix("v").reset_index(names="id")
    yield "an id, and decimals with gaps", frame.assign(label=rng.integers(3, size=n_rows))


def _files(path: Path, n_rows: int) -> Iterator[tuple[Any, ...]]:
    for name, frame in _tables(n_rows):
        cells = pa.Table.from_pandas(frame, preserve_index=False)
        pyarrow.csv.write_csv(cells, path, pyarrow.csv.WriteOptions(quoting_style="none"))
        (theirs, their_cpu), (ours, our_cpu) = _best(
            partial(pd.read_csv, path), partial(open_source, path)
        )
        megabytes, ratio = round(path.stat().st_size / 1e6), ours / theirs
        yield (
            name,
            megabytes,
            theirs,
            ours,
            ratio,
            our_cpu / their_cpu,
            verdict(ratio <= MOST_RATIO),
        )


def _frame(name: str) -> tuple[Any, ...]:
    X, y = load(name)
    known = table_from(X, y)
    (understanding, _), (new_rows, _) = _best(
        partial(table_from, X, y),
        partial(values_for, X, known.table.columns, known.names, known.named),
    )
    return name, *X.shape, 1000 * understanding, 1000 * new_rows


def _best(*actions: Callable[[], Any]) -> list[list[float]]:
    """Each one's least wall time and CPU time. They take turns, so that noise hits them alike."""
    times = [[timed(action)[1:] for action in actions] for _ in range(REPEATS)]
    return np.min(times, axis=0).tolist()
