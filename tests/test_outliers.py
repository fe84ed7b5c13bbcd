from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ateam.errors import InputError
from ateam.outliers import doubt, find_outliers, looks_mislabelled, rank_suspects, ranking
from tests.samples import blobs, encoded, table_of

FLIPPED = [3, 40, 77, 110]


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(ranking, "TREES", 10)


def flipped(rows=150):
    values, true = blobs(rows, noise_columns=1, spread=0.3)
    labels = true.copy()
    labels[FLIPPED] = (true[FLIPPED] + 1) % 3
    return values, labels, true


@pytest.mark.parametrize("most_judges", [20_000, 70])
def test_flipped_rows_come_first_with_their_true_label(most_judges, monkeypatch):
    for module in (doubt, ranking):
        monkeypatch.setattr(module, "MOST_JUDGES", most_judges)
    values, labels, true = flipped()
    suspects = rank_suspects(table_of(values, labels))
    assert sorted(suspects.row[:4]) == FLIPPED and sorted(suspects.row) == list(range(150))
    assert suspects.likely_label.tolist() == true[suspects.row].tolist()
    assert suspects.label.tolist() == labels[suspects.row].tolist()
    assert suspects.score.is_monotonic_decreasing and suspects.score.between(0, 1).all()
    assert suspects.reason[0].startswith(f"looks like {true[suspects.row[0]]} ")
    assert suspects.reason.iloc[-1] == "nothing unusual"


@pytest.mark.filterwarnings("error")
def test_wild_values_are_named_and_do_not_hide_each_other():
    values, labels = blobs(150, noise_columns=1)
    values[[7, 8, 9, 10], 2] = np.inf, 1e100, 999, np.nan
    suspects = rank_suspects(table_of(values, labels))
    assert sorted(suspects.row[:3]) == [7, 8, 9]
    assert suspects.reason[2].startswith("its x2 (999) lies far outside")
    assert suspects.likely_label[:3].equals(suspects.label[:3])


def test_an_odd_mix_of_usual_values_is_found_by_distance():
    """The columns are equal in every row but one."""
    values = np.tile(np.arange(150.0)[:, None], 2)
    values[5, 1] = 60
    suspects = rank_suspects(table_of(values, np.arange(150) // 75))
    assert suspects.row[0] == 5 and "from its nearest rows" in suspects.reason[0]


def test_a_group_cannot_vouch_for_itself():
    values, labels = blobs(150, noise_columns=0, spread=0.3)
    values, labels = np.r_[values, values[[0] * 20]], np.r_[labels, [1] * 20]
    table = replace(table_of(values, labels), groups=np.minimum(np.arange(170), 150))
    assert set(rank_suspects(table).row[:21]) >= set(range(150, 170))


def test_the_order_of_the_rows_does_not_matter():
    table = table_of(*flipped()[:2])
    pd.testing.assert_frame_equal(
        rank_suspects(table), rank_suspects(table.take(np.arange(150)[::-1]))
    )


@pytest.mark.filterwarnings("error")
def test_the_only_row_of_a_class_is_no_suspect_for_that():
    values, labels = blobs(60)
    labels[0] = 9
    assert rank_suspects(table_of(values, labels)).set_index("row").score[0] < 0.25
    assert rank_suspects(table_of([[0], [1]], [0, 1])).score.tolist() == [0, 0]
    assert not looks_mislabelled(encoded([[0], [1]], [0, 1])).any()


def test_a_file_and_a_frame_give_the_same_positions_and_labels(tmp_path):
    values, labels, _ = flipped()
    frame = pd.DataFrame(values.round(3), columns=list("abc"))
    frame.insert(0, "kind", np.array(["ant", "bee", "cat"], object)[labels])
    frame.loc[0, "kind"] = None
    frame.to_csv(tmp_path / "table.csv", index=False)
    suspects = find_outliers(tmp_path / "table.csv", target="kind")
    assert sorted(suspects.row[:4]) == FLIPPED and len(suspects) == 149
    assert suspects.label.tolist() == frame.kind[suspects.row].tolist()
    pd.testing.assert_frame_equal(suspects, find_outliers(frame[list("abc")], frame.kind))
    with pytest.raises(InputError, match="Did you mean 'target'"):
        find_outliers(frame, traget="kind")


def test_the_quick_mask_marks_the_flipped_rows():
    assert np.flatnonzero(looks_mislabelled(encoded(*flipped()[:2]))).tolist() == FLIPPED


def test_the_quick_mask_spares_a_rare_class_and_half_of_any():
    values, labels = blobs(600, spread=0.3)
    labels[:15] = 3
    values[:10] = values[0]
    assert not looks_mislabelled(encoded(values, labels))[:15].any()
    labels = np.random.default_rng(0).integers(12, size=600)
    marked = looks_mislabelled(encoded(values, labels))
    assert (np.bincount(labels, marked) <= np.bincount(labels) / 2).all()
