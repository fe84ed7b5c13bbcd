import numpy as np
import pytest
from sklearn.decomposition import PCA

import ateam
from ateam.results.portrait import RANKED_COLUMNS, read_portrait

QUICK = {"effort": "fast", "estimate": False, "max_rows": 4}


def test_the_projection_is_the_principal_plane_of_the_kept_columns(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 30)) * 0.8 ** np.arange(30) @ rng.normal(size=(30, 30))
    ateam.reduce(X, X[:, 0] > 0, out=tmp_path, search="rows", scaling="min-max", **QUICK)
    portrait, scaled = read_portrait(tmp_path), (X - X.min(axis=0)) / np.ptp(X, axis=0)
    exact = PCA(2).fit(scaled)
    assert portrait.explained == pytest.approx(exact.explained_variance_ratio_, abs=0.002)
    rows, _, x, y, *_ = np.transpose(portrait.spots)
    for ours, theirs in zip((x, y), exact.transform(scaled)[rows.astype(int)].T, strict=True):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) > 0.999


def test_a_tall_tables_sample_has_every_kept_row_and_a_rare_class(tmp_path):
    X = np.random.default_rng(0).normal(size=(30_000, 2))
    y = np.where(np.arange(len(X)) < 3, 2, X[:, 0] > 0)
    result = ateam.reduce(X, y, out=tmp_path, **QUICK)
    spots = read_portrait(tmp_path).spots
    assert len(spots) < 2100
    assert sorted(spot.row for spot in spots if spot.kept) == result.rows.tolist()
    assert sorted(spot.row for spot in spots if spot.label == 2) == [0, 1, 2]


def test_of_many_columns_the_strongest_and_the_kept_are_ranked(tmp_path):
    X, y = np.random.default_rng(0).normal(size=(100, 400)), np.arange(100) % 2
    X[:, 7] += 20 * y
    result = ateam.reduce(X, y, out=tmp_path, keep="x300", max_columns=3, **QUICK)
    ranked = read_portrait(tmp_path).strengths
    assert len(ranked) == RANKED_COLUMNS
    assert ranked[0][:2] == ("x8", pytest.approx(1, abs=0.1))
    assert {each.column for each in ranked if each.kept} == set(result.columns)
