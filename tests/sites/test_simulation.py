"""One table dealt out to make-believe sites."""

import numpy as np
import pytest

from ateam.sites.settings import SiteSettings
from ateam.sites.simulation import deal, simulate
from tests.samples import blobs, table_of
from tests.sites.parts import QUICK

TABLE = table_of(*blobs(300))


@pytest.mark.parametrize(
    ("skew", "counts"),
    [
        (0, [[25, 25, 25]] * 4),
        (0.8, [[45, 5, 5], [5, 85, 5], [5, 5, 85], [45, 5, 5]]),
        (1, [[50, 0, 0], [0, 100, 0], [0, 0, 100], [50, 0, 0]]),
    ],
)
def test_every_row_goes_to_one_site(skew, counts):
    parts = deal(TABLE, 4, skew)
    assert [np.bincount(part.labels, minlength=3).tolist() for part in parts] == counts
    assert sorted(np.concatenate([part.positions for part in parts])) == list(range(300))


@pytest.mark.parametrize(
    ("given", "least", "most"),
    [
        ({"max_rows": 0.05}, 9, 15),
        ({"clustering": {"use": "kca", "size": 6}}, 18, 18),
        ({"clustering": "sc"}, 9, 150),
        ({"method": "cnn"}, 9, 150),
        ({"method": "all-data"}, 300, 300),
        ({"method": "meta-learning", "combine": "vote"}, 300, 300),
        ({"method": "meta-learning", "classifier": "tree"}, 0, 0),
    ],
    ids=str,
)
def test_each_way_learns_and_says_how_many_rows_travelled(given, least, most):
    learnt = simulate(TABLE, 3, SiteSettings(**QUICK | given))
    values, labels = blobs(300, seed=1)
    assert np.mean(learnt.predict(values) == labels) > 0.8
    assert least <= learnt.rows <= most
