"""What the benchmarks share: the data sets, their folds, clocks and tables."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from sklearn.model_selection import StratifiedKFold

DATA = Path(os.environ.get("ATEAM_DATA", Path(__file__).parents[3] / "shared" / "data"))
SMALL = ("heart", "credit", "cancer", "sonar", "ionosphere", "vehicle")
LARGE = (
    *("segment", "spambase", "waveform", "mnist5k", "phoneme"),
    *("satimage", "pendigits", "letter", "bank", "adult", "shuttle"),
)


class Fold(NamedTuple):
    train: pd.DataFrame
    train_labels: pd.Series
    test: pd.DataFrame
    test_labels: pd.Series


class Timed(NamedTuple):
    value: Any
    seconds: float
    cpu_seconds: float


def path_of(name: str) -> Path:
    for path in DATA.glob(f"{name}.csv*"):
        return path
    raise SystemExit(f"No {name}.csv in {DATA}: set ATEAM_DATA to the folder of data sets.")


@cache
def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    frame = pd.read_csv(path_of(name))
    return frame.drop(columns="class"), frame["class"]


def folds(name: str, most: int | None = None) -> Iterator[Fold]:
    """Ten stratified folds, of which a set of over 2,000 rows uses the first five."""
    X, y = load(name)
    splits = list(StratifiedKFold(10, shuffle=True, random_state=0).split(X, y))
    for train, test in splits[: most or (5 if len(y) > 2000 else 10)]:
        yield Fold(X.iloc[train], y.iloc[train], X.iloc[test], y.iloc[test])


def timed(action: Callable[..., Any], *arguments: Any, **options: Any) -> Timed:
    wall, cpu = time.perf_counter(), time.process_time()
    value = action(*arguments, **options)
    return Timed(value, time.perf_counter() - wall, time.process_time() - cpu)


def timed_command(*words: object, **options: Any) -> Timed:
    """Run a program that has to succeed. CPU time is that of its processes."""
    before, command = os.times(), [str(word) for word in words]
    done = timed(subprocess.run, command, capture_output=True, text=True, check=True, **options)
    return done._replace(cpu_seconds=sum(os.times()[2:4]) - sum(before[2:4]))


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def judge(target: str, met: bool) -> None:
    print(f"- {target}: {verdict(met)}", flush=True)


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.{2 if abs(value) >= 1 else 3}f}"
