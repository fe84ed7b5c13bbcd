"""What the sites learn together, and what travels for it."""

import gc
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from ateam import InputError
from ateam.sites import network, reading
from ateam.sites.federation import quotas
from ateam.tables.table import Table
from tests.sites.parts import accuracy, answer_of, frame_of, reduced, three_sites, written


@pytest.fixture
def traffic(monkeypatch):
    """Every request and reply, as the bytes that a task is given and returns."""
    passed, serve = [], network._serve

    def listen(request):
        passed.append((request[1], serve(request)))
        return passed[-1][1]

    monkeypatch.setattr(network, "_serve", listen)
    return passed


@pytest.mark.parametrize("columns", ["vote", "exchange"])
def test_sites_agree_on_the_columns_that_matter_and_pool_their_rows(columns):
    frames = three_sites()
    result = reduced(frames, columns=columns, max_columns=2)
    assert result.columns == ["a", "b"]
    assert accuracy(result) > 0.95
    for (name, rows), frame in zip(result.rows.items(), frames, strict=True):
        assert result.table.loc[name].to_dict() == frame.loc[rows, ["a", "b", "animal"]].to_dict()


def test_in_an_exchange_a_site_searches_from_the_columns_of_all(traffic):
    frames = three_sites()
    frames[0] = frames[0].assign(c=frames[0].a, d=frames[0].b, a=0.0, b=0.0)
    reduced(frames, columns="exchange", max_columns=2, effort="normal")
    requests = [pickle.loads(request) for request, _ in traffic]
    offered = [arguments[-1] for function, arguments in requests if function.__name__ == "propose"]
    assert offered[0] == []
    assert {tuple(columns) for columns in offered[-1]} == {(0, 1), (2, 3)}


def test_columns_that_only_many_rows_can_use_are_kept():
    """`x0` tells most of the classes; `x1` tells the rest, but in stripes that take many rows."""
    rng, frames = np.random.default_rng(0), []
    for _ in range(2):
        x = rng.random((800, 2))
        labels = np.where(x[:, 0] < 0.3, (x[:, 1] * 24).astype(int) % 2, x[:, 0] > 0.65)
        frames.append(pd.DataFrame(x, columns=["x0", "x1"]).assign(y=labels))
    assert reduced(frames, classifier="tree", max_rows=None).columns == ["x0", "x1"]


@pytest.mark.parametrize("combine", ["vote", "weighted-vote", "stacking"])
def test_sites_may_keep_their_own_columns(combine):
    frames = three_sites()
    frames[2] = frames[2].rename(columns={"a": "c", "c": "a", "b": "d", "d": "b"})
    result = reduced(frames, columns="own", combine=combine, max_columns=2)
    assert [site.columns for site in result.record.sites] == [["a", "b"], ["a", "b"], ["c", "d"]]
    assert accuracy(result) > 0.85
    assert result.predict_proba(frames[0]).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("combine", ["weighted-vote", "stacking"])
def test_weights_overrule_a_majority_of_small_misled_sites(combine):
    wrong = {"ant": "bee", "bee": "cat", "cat": "ant"}
    frames = [frame_of(600), *(frame_of(45, seed).replace(wrong) for seed in (1, 2))]
    assert accuracy(reduced(frames, columns="own", combine="vote")) < 0.3
    assert accuracy(reduced(frames, columns="own", combine=combine)) > 0.9


@pytest.mark.parametrize("given", [{}, {"columns": "own"}, {"classifier": "tree"}], ids=str)
def test_a_site_may_lack_a_class_or_have_only_one(given):
    first, second, third = three_sites()
    frames = [first, second[second.animal != "bee"], third[third.animal == "cat"]]
    result = reduced(frames, **given)
    assert accuracy(result) > 0.85
    assert [site.class_counts for site in result.record.sites][1:] == [[70, 0, 70], [0, 0, 30]]
    assert "site 2 has no rows of 'bee'." in result.record.notices


def test_a_classifier_that_refuses_one_class_still_serves_such_a_site():
    first, second, third = three_sites()
    given = {"classifier": "logistic", "method": "random", "max_rows": None, "columns": "own"}
    result = reduced([first, second, third[third.animal == "cat"]], compare=True, **given)
    assert result.record.sites[2].score_alone == 1
    assert accuracy(result) > 0.85


def test_a_site_too_small_to_train_on_alone_still_gets_the_joint_result():
    given = {"classifier": KNeighborsClassifier(20), "method": "all-data", "max_rows": None}
    estimate = reduced([frame_of(), frame_of(15)], **given).estimate
    assert estimate.alone is None
    assert estimate.reduced > 0.9


def test_parts_of_a_table_that_is_sorted_by_class_send_typical_rows():
    parts = [part for _, part in frame_of(450).groupby("animal")]
    assert accuracy(reduced(parts)) > 0.85
    with pytest.raises(InputError, match="max_columns cannot be kept"):
        reduced(parts, max_columns=2)


def test_a_site_weights_its_loss_to_the_overall_class_shares():
    """Unweighted, each site would push the border far into its rarer class."""
    rng, frames = np.random.default_rng(0), []
    for share in (0.05, 0.95):
        labels = (rng.random(2000) < share).astype(int)
        frames.append(pd.DataFrame({"x": rng.normal(1.5 * labels), "y": labels}))
    result = reduced(frames, columns="own", combine="vote", max_rows=4)
    borders = [model.kept.values.mean() for model in result.models]
    assert borders == pytest.approx([0.75, 0.75], abs=0.45)


def test_sifting_drops_the_rows_that_harm_the_whole():
    frames = [frame_of(600), frame_of(60, 1).replace({"ant": "bee", "bee": "ant"})]
    sifted, plain = (reduced(frames, sift=sift, max_rows=12, min_per_class=2) for sift in (1, 0))
    assert accuracy(sifted) > 0.93 > 0.85 > accuracy(plain)
    assert sifted.travelled.rows == plain.travelled.rows == len(plain.table) > len(sifted.table)
    assert min(sifted.record.kept_class_counts) >= 2


@pytest.mark.parametrize("limit", [9, 20, 0.1])
def test_no_more_rows_travel_than_max_rows_allows(limit):
    result = reduced([frame_of(150, seed, spread=2) for seed in range(3)], max_rows=limit)
    assert 9 <= result.travelled.rows <= (45 if limit < 1 else limit)


def test_quotas_follow_the_sizes_and_leave_room_for_every_class():
    counts = np.array([[900, 100], [0, 100], [1, 1]])
    assert quotas(counts, 16, 1).tolist() == [12, 2, 2]
    assert quotas(counts, 5000, 1).tolist() == [1000, 100, 2]
    with pytest.raises(InputError, match="allows 4 rows to travel, but 5 are needed"):
        quotas(counts, 4, 1)


def test_without_a_limit_no_site_sends_its_whole_table():
    rng = np.random.default_rng(0)
    points = [pd.DataFrame(rng.random((150, 2)), columns=["a", "b"]) for _ in range(2)]
    boards = [each.assign(y=(each * 6).astype(int).sum(axis=1) % 2) for each in points]
    result = reduced(boards, max_rows=None, search="rows", tolerance=0)
    assert all(site.travelled.rows <= 75 for site in result.record.sites)


def test_the_bytes_are_those_that_passed_and_hold_no_row_but_the_sent_ones(traffic):
    frames = [frame_of(3000, seed) for seed in range(2)]
    result = reduced(frames, search="rows")
    assert result.travelled.bytes == sum(len(reply) for _, reply in traffic)
    assert result.travelled.bytes_received == sum(len(request) for request, _ in traffic)
    replies = b"".join(reply for _, reply in traffic)
    for frame, site in zip(frames, result.record.sites, strict=True):
        seen = frame[list("abcd")].map(lambda cell: np.float64(cell).tobytes() in replies)
        assert np.flatnonzero(seen.all(axis=1)).tolist() == site.sent_rows


def test_the_score_is_of_rows_that_nothing_saw():
    """Labels are noise, which a tree of all the rows would know by heart."""
    rng = np.random.default_rng(0)
    frames = [frame.assign(animal=rng.permutation(frame.animal)) for frame in three_sites()]
    for given in ({"max_rows": 0.5}, {"method": "all-data", "max_rows": None}):
        estimate = reduced(frames, **given).estimate
        assert estimate.tested_rows == 90
        assert max(estimate.reduced, estimate.alone) < 0.5


def test_held_out_rows_have_no_part_in_the_encoding():
    frames = three_sites()
    result = reduced(frames, method="all-data", max_rows=None)
    knots = [scale.knots for scale in result.models[0].encoding.columns]
    assert knots == [(result.table[name].min(), result.table[name].max()) for name in "abcd"]
    whole = pd.concat(frames)
    assert knots != [(whole[name].min(), whole[name].max()) for name in "abcd"]


def test_a_group_that_spans_sites_is_held_out_at_all_of_them_or_at_none():
    frames = [frame.assign(owner=np.arange(len(frame)) // 3 % 30) for frame in three_sites()]
    result = reduced(frames, target="animal", groups="owner", method="all-data", max_rows=None)
    trained = [
        set(frame.owner[rows]) for frame, rows in zip(frames, result.rows.values(), strict=True)
    ]
    assert trained[0] == trained[1] == trained[2] < set(range(30))
    assert "owner" not in result.columns


def test_without_an_estimate_every_row_is_searched():
    result = reduced(three_sites(), estimate=False, method="all-data", max_rows=None)
    assert (result.estimate, result.travelled.rows) == (None, 450)
    assert "No estimate: not asked for." in str(result)


@pytest.mark.parametrize("metric", ["balanced_accuracy", "neg_log_loss"])
def test_other_metrics_work_where_a_class_is_missing(metric):
    frames = three_sites()
    frames[1] = frames[1][frames[1].animal != "ant"]
    result = reduced(frames, metric=metric, classifier="knn", search="rows", max_rows=60)
    assert result.estimate.reduced > (0.85 if metric == "balanced_accuracy" else -1)


def test_the_rivals_are_scored_on_the_same_rows_and_their_traffic_is_kept_apart():
    given = {"classifier": "tree", "search": "rows"}
    plain, result = (reduced(three_sites(), compare=each, **given) for each in (False, True))
    everything = reduced(three_sites(), method="all-data", max_rows=None, **given)
    moved, meta = result.record.comparison.values()
    assert result.travelled == plain.travelled
    assert (moved.score, moved.travelled.rows) == (everything.estimate.reduced, 360)
    assert meta.score > 0.9
    assert meta.travelled.rows == 0 < meta.travelled.bytes_by_content["classifiers"]


def test_a_process_holds_one_part_at_a_time(tmp_path, monkeypatch):
    held, read = [], reading.Plan.read

    def count_then_read(plan, source):
        gc.collect(1)
        held.extend(len(each) for each in gc.get_objects() if type(each) is Table)
        return read(plan, source)

    paths = written([frame_of(300, seed) for seed in range(3)], tmp_path)
    gc.collect()
    gc.freeze()  # hides the tables of other tests
    monkeypatch.setattr(reading.Plan, "read", count_then_read)
    try:
        reduced(paths)
    finally:
        gc.unfreeze()
    assert 0 < max(held) <= 24


def test_a_run_that_is_out_of_time_still_gives_a_result():
    result = reduced(three_sites(), time=1e-6, max_rows=None, effort="thorough")
    assert min(result.record.kept_class_counts) >= 1


def test_a_file_that_changes_during_the_run_is_refused(tmp_path):
    paths = written(three_sites(), tmp_path)
    with pytest.raises(InputError, match=r"site2\.csv: The file changed"):
        reduced(paths, progress=lambda *_: frame_of(30).to_csv(paths[1], index=False))


def test_worker_processes_give_the_same_answer(tmp_path):
    paths = written(three_sites(), tmp_path)
    assert answer_of(reduced(paths, workers=2)) == answer_of(reduced(paths))
