"""The report's size, and its share of a run.

Each table is reduced from a file with the default settings and saved, in a process whose imports
and kernels are warm. The report's time is that of the table's portrait and of the page. All times
are CPU times. Made tables have three classes, which five of their normal columns tell apart.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import ateam
from ateam.report import write_report
from experiments.benchmarks.common import path_of, show, timed, verdict

MOST_BYTES, LARGEST_SHARE = 6e6, 0.1


def made(folder: Path, rows: int, columns: int) -> Path:
    rng, path = np.random.default_rng(0), folder / f"{rows} x {columns}.csv"
    labels, values = rng.integers(3, size=rows), rng.normal(size=(rows, columns))
    values[:, :5] += labels[:, None]
    pd.DataFrame(values.round(2)).add_prefix("x").assign(label=labels).to_csv(path, index=False)
    return path


def measure(path: Path, out: Path) -> list[str | float]:
    reduced = timed(ateam.reduce, path)
    portrait = timed(getattr, reduced.value, "_portrait")
    saved = timed(reduced.value.save, out, overwrite=True)
    page = timed(write_report, out)
    report = portrait.cpu_seconds + page.cpu_seconds
    whole = reduced.cpu_seconds + portrait.cpu_seconds + saved.cpu_seconds
    size = page.value.stat().st_size
    return [
        *(path.name.partition(".")[0], size / 1e6, verdict(size < MOST_BYTES)),
        *(whole, report, f"{report / whole:.1%}", verdict(report / whole < LARGEST_SHARE)),
    ]


def run(quick: bool) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ateam.reduce(made(folder, 100, 10), out=folder / "out")
        paths = [path_of("heart"), made(folder, 10_000 if quick else 1_000_000, 10)]
        paths += [] if quick else [made(folder, 200, 10_000)]
        header = ["table", "MB", "under 6", "run, s", "report, s", "share", "under 10%"]
        show("The report", header, (measure(path, folder / "out") for path in paths))
