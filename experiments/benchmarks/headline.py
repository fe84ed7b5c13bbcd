"""Accuracy and time beside SSMA and CHC, two of the best published row selectors, at their size.

`ReducedClassifier` with 1-NN and one worker, `max_rows` at the rival's mean rounded down, on the
rival's own ten stratified folds, averaged over three seeds. Accuracy is on the test folds. Our CPU
time is that of the whole `fit`, from a raw DataFrame, with the kernels already compiled.

The rivals are KEEL's Java versions with its default settings. Their figures were recorded
beforehand (`peers.csv`, beside the data folder) on two cores of the same kind of machine, not in
this run, and include about 0.2 s of JVM start. SSMA ran on one fold of each larger set.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from experiments.benchmarks.common import DATA, SMALL, judge, show
from experiments.benchmarks.fits import fits

LARGER = ("segment", "phoneme", "waveform")
HEADER = (
    *("set", "rival %", "ours %", "rival rows", "our rows", "our columns %"),
    *("rival CPU s", "our CPU s", "times faster"),
)


def run(quick: bool) -> None:
    seeds = range(1 if quick else 3)
    for rival, least in (("SSMA", 84.0), ("CHC", 83.5)):
        mean = _compare(f"Default effort at {rival}'s size", rival, SMALL, seeds).mean()
        judge(f"accuracy at least {least}", mean["ours %"] >= least)
        judge("at most half the columns", mean["our columns %"] <= 50)
        judge("a third of the time", 3 * mean["our CPU s"] <= mean["rival CPU s"])
    mean = _compare("Fast effort, small sets", "SSMA", SMALL, seeds, effort="fast").mean()
    judge("SSMA's accuracy", mean["ours %"] >= mean["rival %"])
    judge("a thirtieth of its time", 30 * mean["our CPU s"] <= mean["rival CPU s"])
    each = _compare("Fast effort, larger sets", "SSMA", LARGER, range(3), effort="fast")
    judge("within half a point of SSMA on each", all(each["ours %"] >= each["rival %"] - 0.5))
    judge("a two-hundredth of its time on each", all(each["times faster"] >= 200))


def _compare(
    title: str, rival: str, names: Sequence[str], seeds: range, **parameters: Any
) -> pd.DataFrame:
    table = pd.DataFrame(_lines(rival, names, seeds, parameters), columns=HEADER).set_index("set")
    mean = table.mean()
    mean["times faster"] = mean["rival CPU s"] / mean["our CPU s"]
    show(title, HEADER, [*table.itertuples(), ("**mean**", *mean)])
    print()
    return table


def _lines(
    rival: str, names: Sequence[str], seeds: range, parameters: dict[str, Any]
) -> Iterator[tuple[Any, ...]]:
    peers = pd.read_csv(DATA.parent / "peers.csv")
    for name in names:
        recorded = peers[(peers.data == name) & (peers.method == rival)]
        theirs = recorded.mean(numeric_only=True)
        lines = fits(name, seeds, len(recorded), max_rows=int(theirs.rows), **parameters)
        ours = lines.mean(numeric_only=True)
        yield (
            *(name, 100 * theirs.accuracy, ours.accuracy, theirs.rows, ours.rows),
            *(ours["columns %"], theirs.cpu_seconds, ours.cpu, theirs.cpu_seconds / ours.cpu),
        )
