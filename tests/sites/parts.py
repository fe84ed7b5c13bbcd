"""Small sites for tests."""

import numpy as np
import pandas as pd

import ateam
from tests.samples import blobs

QUICK = {"effort": "fast", "workers": 1, "scaling": "min-max"}
NAMES = np.array(["ant", "bee", "cat"])


def frame_of(rows=150, seed=0, **shape):
    """`a` and `b` tell the classes apart; `c` and `d` are noise."""
    values, labels = blobs(rows, noise_columns=2, seed=seed, **shape)
    return pd.DataFrame(values.round(4), columns=list("abcd")).assign(animal=NAMES[labels])


def three_sites():
    return [frame_of(rows, seed) for seed, rows in enumerate((150, 210, 90))]


def written(frames, folder):
    paths = [folder / f"site{number}.csv" for number in range(1, len(frames) + 1)]
    for frame, path in zip(frames, paths, strict=True):
        frame.to_csv(path, index=False)
    return paths


def reduced(sites, **settings):
    return ateam.reduce_sites(sites, **QUICK | {"max_rows": 24} | settings)


def accuracy(result):
    new = frame_of(600, seed=99)
    return np.mean(result.predict(new.drop(columns="animal")) == new.animal)


def answer_of(result):
    """All of a record that does not depend on where the run took place."""
    record = result.to_dict()
    sites = [(site["sent_rows"], site["rows"], site["score"]) for site in record["sites"]]
    return sites, record["columns"], record["estimate"], record["travelled"]["rows"]
