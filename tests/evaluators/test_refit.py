import pickle
from contextlib import suppress
from math import inf

import numpy as np
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import ExtraTreeClassifier

from ateam import ReducedClassifier, reduce
from ateam.agents.steps import descend
from ateam.classifiers import classifier_from
from ateam.classifiers.trees import Tree
from ateam.errors import InputError
from ateam.evaluators.objective import HARD, ONE, Objective
from ateam.evaluators.refit.evaluator import RefitEvaluator
from ateam.evaluators.refit.guide import Guide
from ateam.evaluators.walk import BudgetSpent, Walk
from ateam.memory.selection import Selection
from ateam.metrics import score
from ateam.testing import check_evaluator
from tests.samples import blobs, encoded

COLUMNS = np.arange(5)


def objective_of(values, labels, max_rows=20, **options):
    table = encoded(values, labels)
    return Objective(table, np.ones(len(table)), max_rows, table.n_columns, **options)


def walk_on(evaluator, objective, rows, budget=10**12):
    return Walk(evaluator, objective, Selection(rows, COLUMNS), np.random.default_rng(0), budget)


def searched(evaluator, objective, rows, budget):
    walk = walk_on(evaluator, objective, rows, budget)
    with suppress(BudgetSpent):
        descend(walk)
    return walk


@pytest.mark.parametrize("classifier", ["tree", "rbf"])
def test_it_keeps_the_contract_of_an_evaluator(classifier):
    check_evaluator({"use": "refit", "classifier": classifier})


def test_the_hard_loss_is_the_weighted_error_of_the_classifiers_answers():
    weights = np.random.default_rng(0).uniform(1, 4, 120)
    objective = objective_of(*blobs(spread=1.5), sharpness=HARD).but(weights=weights)
    table = objective.table.take_columns(np.array([0, 3]))
    expected = 1 - score("accuracy", Tree().fit(table.take(slice(15))), table, weights)
    loss = RefitEvaluator().loss(objective, Selection(range(15), [0, 3]))
    assert loss == pytest.approx(expected, abs=1e-6) and (loss * ONE).is_integer()


@pytest.mark.parametrize("metric", ["roc_auc", "neg_log_loss", "positive_likelihood_ratio"])
def test_a_higher_score_is_a_lower_loss_for_any_scorer(metric):
    objective = objective_of(*blobs(classes=2, spread=2), metric=metric)
    evaluator, losses, scores = RefitEvaluator(classifier="rbf"), [], []
    for size in (4, 8, 12, 20):
        losses.append(evaluator.loss(objective, Selection(range(size), COLUMNS)))
        fitted = evaluator.classifier.fit(objective.table.take(slice(size)))
        scores.append(score(metric, fitted, objective.table))
    assert np.array_equal(np.argsort(losses), np.argsort(scores)[::-1])
    assert all(0 < loss < 1 and (loss * ONE).is_integer() for loss in losses)


def test_a_selection_too_small_to_fit_is_infinitely_costly_and_is_left_behind():
    evaluator, objective = (
        RefitEvaluator(classifier=KNeighborsClassifier(5)),
        objective_of(*blobs()),
    )
    assert walk_on(evaluator, objective, range(5)).try_move(drop_rows=[4]).delta == inf
    assert evaluator.loss(objective, Selection(range(4), COLUMNS)) == inf
    assert searched(evaluator, objective, range(4), 20_000_000).best.cost < 1


def test_sizes_that_the_classifier_cannot_take_are_left_off_the_frontier():
    values, labels = blobs(rows=60, classes=2)
    model = ReducedClassifier(KNeighborsClassifier(9), effort="fast").fit(values, labels)
    assert model.frontier_[0].max_rows == 16 and model.score(values, labels) > 0.9


def test_random_rows_that_the_classifier_cannot_take_answer_the_commonest_class():
    """Six rows give no class a covariance of five columns, but they do of one."""
    values, labels = blobs(rows=40, classes=2)
    classifier = QuadraticDiscriminantAnalysis()
    estimate = reduce(values, labels, classifier=classifier, max_rows=6, effort="fast").estimate
    assert estimate.random == 0.5 and estimate.reduced > 0.8


def test_a_classifier_that_never_answers_is_reported_with_its_own_error():
    with pytest.raises(InputError, match=r"KNeighborsClassifier cannot answer.*n_neighbors"):
        ReducedClassifier(KNeighborsClassifier(500)).fit(*blobs())


def test_a_walk_fits_no_selection_twice(monkeypatch):
    fits, train = [], Tree.train
    monkeypatch.setattr(Tree, "train", lambda *given: fits.append(1) or train(*given))
    walk = walk_on(RefitEvaluator(), objective_of(*blobs()), range(9))
    walk.try_move(add_rows=[20])
    walk.take(walk.try_move(add_rows=[20]))
    walk.take(walk.try_move(drop_rows=[20]))
    assert len(fits) == 2


def test_what_other_walks_left_behind_changes_neither_work_nor_result():
    evaluator, objective = RefitEvaluator(), objective_of(*blobs(spread=1.5))
    copies = pickle.loads(pickle.dumps((evaluator, objective)))
    walks = [searched(*pair, range(9), 10**7) for pair in [(evaluator, objective)] * 2 + [copies]]
    assert len({(walk.best, walk.work) for walk in walks}) == 1


def test_early_refusal_saves_work_and_leaves_costs_exact():
    evaluator = RefitEvaluator(classifier="knn")
    objective = objective_of(*blobs(rows=3000, spread=1.2), max_rows=150)
    walk = walk_on(evaluator, objective, range(150))
    before, whole = walk.work, evaluator.loss_work(objective, walk.selection)
    walk.sweep(walk.propose("columns", 1, among=np.array([0])))
    assert len(walk.columns) == 5 and walk.work - before < whole / 2
    best = searched(evaluator, objective, range(150), 40 * whole).best
    assert walk.cost > best.cost == evaluator.loss(objective.but(), best.selection)


@pytest.mark.parametrize("one_per_cluster", [False, True])
def test_a_large_selection_moves_by_bundles_that_keep_the_limits(one_per_cluster):
    objective = objective_of(*blobs(rows=900, spread=1.5), max_rows=300).but(
        clustering=np.arange(900) % 300, one_per_cluster=one_per_cluster
    )
    walk = walk_on(RefitEvaluator(classifier="rbf"), objective, range(300))
    moves = list(walk.price(walk.propose("rows", 60, tabu=range(100))))
    assert max(len(move.rows) for move in moves) > 4
    for move in moves:
        assert min(move.rows) >= 100 and walk.try_move(*move.change).delta == move.delta < inf


def test_mislabelled_rows_count_less_and_are_left_out_of_a_start():
    values, labels = blobs(rows=600)
    labels[:60] = (labels[:60] + 1) % 3
    objective = objective_of(values, labels, max_rows=60)
    worst = Guide(objective).costs.max(axis=1)
    assert worst[:60].mean() < 0.7 * worst[60:].mean()
    starts = [RefitEvaluator().starts(objective, np.random.default_rng(seed)) for seed in range(5)]
    by_chance = sum(len(start.rows) for start in starts) / 10
    assert sum(np.count_nonzero(start.rows < 60) for start in starts) < by_chance / 3


def test_a_rare_class_that_the_teacher_cannot_see_keeps_its_weight():
    values, labels = blobs(rows=400, classes=2)
    labels[:4] = 2
    objective = objective_of(values, labels).but(weights=1 / np.bincount(labels)[labels])
    assert Guide(objective).costs[:4, :2].min(axis=1).sum() / ONE > 0.1


def test_when_all_rows_stay_a_column_of_noise_does_not_look_good():
    """Scored on its own training rows, a tree is nearly perfect on any column."""
    objective = objective_of(*blobs(rows=300), 300, fixed_rows=np.arange(300), sharpness=HARD)
    evaluator = RefitEvaluator(classifier={"use": "tree", "min_samples_leaf": 1})
    assert evaluator.loss(objective, Selection(range(300), [3, 4])) > 0.55
    assert evaluator.loss(objective, Selection(range(300), [0, 1])) < 0.05


def test_a_slow_classifier_gets_fewer_fits_and_jobs_so_that_its_search_is_no_longer():
    objective = objective_of(*blobs(rows=5000), max_rows=500)
    tree, *slow = (
        evaluator.job_work(objective) * evaluator.job_share(objective)
        for spec in ("tree", "adaboost", {"use": "forest", "n_estimators": 2000})
        for evaluator in [RefitEvaluator(classifier=classifier_from(spec))]
    )
    assert max(slow) < 10 * tree


def test_a_users_random_classifier_repeats_on_any_number_of_workers():
    one, two = (
        ReducedClassifier(ExtraTreeClassifier(), effort="fast", n_jobs=n).fit(*blobs(60, spread=1))
        for n in (1, 2)
    )
    assert one.frontier_ == two.frontier_ and np.array_equal(one.rows_, two.rows_)


def test_a_searched_tree_beats_the_full_table_under_label_noise_on_any_number_of_workers():
    values, labels = blobs(rows=1400)
    noisy = np.where(np.arange(400) % 4, labels[:400], (labels[:400] + 1) % 3)
    one, two = (
        ReducedClassifier("tree", max_rows=30, effort="fast", n_jobs=n).fit(values[:400], noisy)
        for n in (1, 2)
    )
    assert np.array_equal(one.rows_, two.rows_) and np.array_equal(one.columns_, two.columns_)
    assert one.score(values[400:], labels[400:]) > 0.93
    table = encoded(values, np.r_[noisy, labels[400:]])
    assert (
        score("accuracy", Tree().fit(table.take(slice(400))), table.take(slice(400, None))) < 0.88
    )


@pytest.mark.parametrize("spared_fits", [0, 1])
def test_ctrl_c_inside_a_kernel_ends_the_run(monkeypatch, spared_fits):
    """Numba reports it as a SystemError, which must not pass for a classifier that failed."""
    train, calls = Tree.train, []

    def interrupted_once(self, table, seed):
        calls.append(seed)
        if len(calls) == spared_fits + 1:
            raise SystemError from KeyboardInterrupt()
        return train(self, table, seed)

    monkeypatch.setattr(Tree, "train", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        ReducedClassifier("tree", max_rows=12, effort="fast").fit(*blobs(120))


def test_only_long_fits_suit_threads():
    values, labels = blobs(20_000)
    evaluator = RefitEvaluator(classifier="tree")
    assert evaluator.suits_threads(objective_of(values, labels, max_rows=5000))
    assert not evaluator.suits_threads(objective_of(values[:200], labels[:200]))
