"""The clusterings and the rivals: their published figures, and their speed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from imblearn.under_sampling import CondensedNearestNeighbour
from sklearn.model_selection import StratifiedKFold

from ateam.baselines import CNN, DROP3, ROW_METHODS, KMedoids, RowMethod, row_method
from ateam.baselines.neighbours import majority, nearest_kept
from ateam.distances import nearest_rows
from ateam.tables.encoded import EncodedTable
from ateam.tables.encoding import Encoding
from ateam.tables.frames import table_from
from ateam.tables.table import Table
from experiments.benchmarks.common import load, show, timed, verdict

SETS = ("cancer", "heart", "credit", "sonar")
PUBLISHED_SC = (20, 60, 30, 90)
PUBLISHED = {
    "cnn": ((95.71, 7.09), (73.95, 30.84), (77.68, 24.22), (74.12, 32.85)),
    "snn": ((93.85, 8.35), (76.25, 33.88), (81.31, 28.38), (79.81, 28.26)),
    "ib2": ((95.71, 7.09), (73.96, 30.29), (78.26, 24.15), (80.88, 33.87)),
    "ib3": ((96.57, 3.47), (81.16, 11.11), (85.22, 4.78), (69.38, 12.02)),
    "drop3": ((96.14, 3.58), (80.84, 12.76), (83.91, 5.96), (78.0, 26.87)),
}
"""Accuracy and rows kept, in per cent, as Czarnowski's seminar quotes them."""


@cache
def table_of(name: str) -> Table:
    return table_from(*load(name)).table


def encode(table: Table) -> EncodedTable:
    return Encoding.fit(table, "min-max").encode(table)


def as_hvdm(table: Table, train: np.ndarray) -> EncodedTable:
    """A two-class table in which distance is Wilson and Martinez's HVDM, gaps aside."""
    frame, known = pd.DataFrame(table.values), []
    for index, column in enumerate(table.columns):
        if column.kind == "category":
            values = frame[index].fillna(-2)
            shares = pd.Series(table.labels[train]).groupby(values[train].to_numpy()).mean()
            known.append(values.map(shares).fillna(0.5) * 2**0.5)
        else:
            values = frame[index].fillna(frame[index][train].median())
            known.append(values / (4 * values[train].std()))
    scaled = np.array(known)
    scaled -= scaled.min(axis=1, keepdims=True)
    scaled = (scaled / scaled.max()).astype(np.float32)
    return replace(encode(table), scaled=scaled, n_categories=np.zeros(len(scaled), int))


@cache
def splits(name: str, hvdm: bool, seed: int) -> list[tuple[EncodedTable, np.ndarray, np.ndarray]]:
    table = table_of(name)
    return [
        (
            as_hvdm(table, train)
            if hvdm
            else Encoding.fit(table.take(train), "min-max").encode(table),
            train,
            test,
        )
        for train, test in StratifiedKFold(10, shuffle=True, random_state=seed).split(
            table.values, table.labels
        )
    ]


def scores(method: RowMethod, name: str, seeds: int, hvdm: bool = False) -> np.ndarray:
    """For each ten-fold run: the accuracy of 1-NN, of 3-NN, and the rows kept, in per cent."""
    results = []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        for table, train, test in splits(name, hvdm, seed):
            kept = train[method.select_rows(table.take(train), rng)]
            near = nearest_kept(table, kept, test, 3)
            right = [majority(table.labels, near[:, :k]) == table.labels[test] for k in (1, 3)]
            results.append([*np.mean(right, axis=1), len(kept) / len(train)])
    return 100 * np.reshape(results, (seeds, 10, 3)).mean(axis=1)


def sc_shares() -> Iterator[list[Any]]:
    for name, published in zip(SETS, PUBLISHED_SC, strict=True):
        share = scores(row_method("one-per-cluster"), name, 1)[0, 2]
        met = "no target" if name == "credit" else verdict(abs(share - published) <= 4)
        yield [name, share, published, met]


def against_published(seeds: int) -> Iterator[list[Any]]:
    for method, figures in PUBLISHED.items():
        for name, (accuracy, share) in zip(SETS, figures, strict=True):
            ours = scores(row_method(method), name, seeds)
            one, three, kept = ours.mean(axis=0)
            own = ours[:, int(method == "drop3")]
            hvdm = scores(row_method(method), name, seeds, hvdm=True).mean(axis=0)
            yield [
                method,
                name,
                f"{accuracy:.1f} / {share:.1f}",
                f"{own.mean():.1f} / {kept:.1f}",
                "no target" if method == "snn" else verdict(abs(own.mean() - accuracy) <= 4),
                f"{own.min():.1f} to {own.max():.1f}",
                f"{one:.1f}, {three:.1f}",
                f"{hvdm[0]:.1f}, {hvdm[1]:.1f} / {hvdm[2]:.1f}",
            ]


def least_seconds(action: Any, *arguments: Any) -> float:
    """CPU time, without the first call's compilation."""
    return min(timed(action, *arguments).cpu_seconds for _ in range(3))


def speed_targets(quick: bool) -> Iterator[list[Any]]:
    rng, rows = np.random.default_rng(0), 500 if quick else 2000
    adult = encode(table_of("adult").take(np.arange(rows)))
    ours = least_seconds(CNN().select_rows, adult, rng)
    peer = CondensedNearestNeighbour(random_state=0)
    theirs = timed(peer.fit_resample, adult.features, adult.labels).cpu_seconds
    what = f"CNN on {rows:,} rows of adult", "imbalanced-learn's"
    yield [
        what[0],
        ours,
        what[1],
        theirs,
        f"{theirs / ours:.0f} times as fast",
        verdict(theirs >= 20 * ours),
    ]

    digits = encode(table_of("pendigits"))
    ours = least_seconds(DROP3().select_rows, digits, rng)
    one_pass = least_seconds(nearest_rows, digits, digits, 1, np.arange(len(digits)))
    what = "DROP3 on pendigits", "our 1-NN leave-one-out pass"
    yield [
        what[0],
        ours,
        what[1],
        one_pass,
        f"{ours / one_pass:.1f} passes",
        verdict(ours <= 20 * one_pass),
    ]


def on_a_large_table() -> Iterator[list[Any]]:
    table, rng = table_of("shuttle"), np.random.default_rng(0)
    train, test = np.split(rng.permutation(len(table)), [50_000])
    table = Encoding.fit(table.take(train), "min-max").encode(table)
    methods = {name: row_method(name) for name in ROW_METHODS} | {
        "k-medoids, 100 rows": KMedoids(size=100)
    }
    for name, method in methods.items():
        kept, _, seconds = timed(method.select_rows, table.take(train), rng)
        answers = majority(table.labels, nearest_kept(table, train[kept], test))
        yield [name, len(kept), 100 * np.mean(answers == table.labels[test]), seconds]


def run(quick: bool) -> None:
    seeds = 1 if quick else 5
    show("Rows that SC keeps, %", ["set", "ours", "published", "within 4"], sc_shares())
    show(
        f"Accuracy % / rows kept %, mean of {seeds} ten-fold run(s)",
        [
            "method",
            "set",
            "published",
            "ours",
            "within 4",
            "range of runs",
            "1-NN, 3-NN",
            "HVDM: 1-NN, 3-NN / rows",
        ],
        against_published(seeds),
    )
    print('\n"Ours" classifies as the method\'s own paper does: 3-NN for DROP3, else 1-NN.')
    show(
        "CPU seconds",
        ["what", "ours", "against", "theirs", "ratio", "20 times"],
        speed_targets(quick),
    )
    if not quick:
        header = ["method", "rows", "1-NN accuracy %", "CPU s"]
        show(
            "Defaults on 50,000 rows of shuttle, scored on the other 8,000",
            header,
            on_a_large_table(),
        )
