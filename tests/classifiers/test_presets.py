import json
import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_info, threadpool_limits

from ateam.classifiers import PRESETS, classifier_from, hopfield, rbf
from ateam.errors import InputError
from tests.samples import blobs, encoded

NAMES = [name for name in PRESETS if name != "xgboost" or find_spec("xgboost")]


def halves(name="1nn", **options):
    values, labels = blobs(rows=150, noise_columns=2, **options)
    values[:, 3] = np.arange(len(values)) % 2
    table = encoded(values, labels, [3], classifier_from(name).scalings[0])
    return table.take(np.arange(90)), table.take(np.arange(90, 150))


@pytest.mark.parametrize("name", NAMES)
def test_a_preset_learns_and_survives_its_spec_and_a_pickle(name, capfd):
    train, test = halves(name)
    classifier = classifier_from(name)
    with warnings.catch_warnings(record=True, action="always") as raised:
        fitted = classifier.fit(train, 3)
        answers, shares = fitted.predict(test), fitted.predict_proba(test)
    assert not raised and capfd.readouterr() == ("", "")
    assert np.mean(answers == test.labels) > 0.8
    assert np.allclose(shares.sum(axis=1), 1) and (shares.argmax(axis=1) == answers).all()

    rebuilt = classifier_from(json.loads(json.dumps(classifier.spec())))
    twin = pickle.loads(pickle.dumps(rebuilt)).fit(train, 3)
    assert np.array_equal(pickle.loads(pickle.dumps(twin)).predict_proba(test), shares)
    assert fitted.predict_proba(test.take(slice(0))).shape == (0, 3)
    assert classifier.work(10, 5, 3, 100) < classifier.work(1000, 5, 3, 100)


@pytest.mark.parametrize("name", NAMES)
def test_a_class_missing_from_training_is_never_the_answer(name):
    train, test = halves(name)
    fitted = classifier_from(name).fit(train.take(np.flatnonzero(train.labels != 1)[:16]))
    shares = fitted.predict_proba(test)
    assert shares.shape == (len(test), 3) and not shares[:, 1].any()
    assert set(fitted.predict(test)) <= {0, 2}


@pytest.mark.parametrize("name", NAMES)
def test_rows_that_are_all_alike_give_finite_shares_or_a_clear_refusal(name):
    table = encoded(np.ones((4, 2)), [0, 1, 0, 1], scaling=classifier_from(name).scalings[0])
    try:
        shares = classifier_from(name).fit(table).predict_proba(table)
    except InputError as error:
        assert name == "adaboost" and "worse than random" in str(error)
    else:
        assert np.allclose(shares.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("forrest", "Did you mean 'forest'"),
        ({"use": "svm", "gama": 1}, "Did you mean 'gamma'"),
        ({"use": "tree", "max_dept": 3}, "Did you mean 'max_depth'"),
        ({"use": "svm", "kernel": "round"}, "'kernel' parameter"),
        ({"use": "knn", "n_neighbors": 0}, "n_neighbors"),
        ({"use": "rbf", "centres": 3}, "no setting 'centres'"),
        ({"use": "svm", "kernel": np.dot}, "plain value"),
        ({"use": "stacking", "members": ["tree", {"use": "knn", "k": 1}]}, "no setting 'k'"),
    ],
)
def test_a_bad_parameter_is_named(spec, message):
    with pytest.raises(InputError, match=message):
        classifier_from(spec)


def test_a_parameter_of_the_estimator_reaches_it():
    spec = {"use": "svm", "kernel": "linear", "class_weight": {0: 1, 1: 5}}
    stored = json.loads(json.dumps(classifier_from(spec).spec()))
    estimator = classifier_from(stored).fit(halves()[0]).estimator
    assert (estimator.kernel, estimator.class_weight) == ("linear", {0: 1, 1: 5, 2: 1})


def test_knn_votes_as_scikit_learn_does_and_the_nearest_breaks_a_tie():
    table = encoded(*blobs(classes=2, spread=2))
    train, test = table.take(slice(60)), table.take(slice(60, None))
    theirs = KNeighborsClassifier(5).fit(train.points, train.labels).predict_proba(test.points)
    assert np.allclose(classifier_from("knn").fit(train).predict_proba(test), theirs)
    pair = classifier_from({"use": "knn", "n_neighbors": 2}).fit(train)
    assert np.array_equal(pair.predict(test), classifier_from("1nn").fit(train).predict(test))


def test_rbf_is_gaussian_least_squares():
    train, test = halves("rbf", spread=2)
    targets = np.eye(3)[train.labels]
    gamma, bias = 1 / (2 * train.features.var(axis=0).sum()), targets.mean(axis=0)
    twin = KernelRidge(alpha=0.1, kernel="rbf", gamma=gamma).fit(train.features, targets - bias)
    powers = np.exp(4 * (twin.predict(test.features) + bias))
    shares = (
        classifier_from({"use": "rbf", "width": 1, "ridge": 0.1}).fit(train).predict_proba(test)
    )
    assert np.allclose(shares, powers / powers.sum(axis=1, keepdims=True), atol=1e-3)


def test_rbf_trains_on_rows_beyond_its_most_centres(monkeypatch):
    monkeypatch.setattr(rbf, "MOST_CENTRES", 10)
    train, test = halves("rbf")
    fitted = classifier_from("rbf").fit(train)
    assert len(fitted.weights) == 10 and np.mean(fitted.predict(test) == test.labels) > 0.9


@pytest.mark.parametrize("rule", ["hebb", "projection"])
def test_hopfield_restores_a_damaged_pattern(rule):
    rng = np.random.default_rng(0)
    table = encoded(rng.integers(2, size=(6, 150)), np.arange(6))
    memory = hopfield.Hopfield(units=1, rule=rule).fit(table)
    damaged = memory.patterns * np.where(rng.random(memory.patterns.shape) < 0.15, -1, 1)
    assert not np.array_equal(damaged, memory.patterns)
    assert np.array_equal(memory.settle(damaged.astype(np.float32)), memory.patterns)


def test_stacking_learns_to_ignore_a_useless_member():
    train, test = halves("stacking")
    blind = {"use": "knn", "n_neighbors": 1000}
    fitted = classifier_from({"use": "stacking", "members": [blind, blind, "knn"]}).fit(train)
    weights = np.abs(fitted.final.estimator.coef_).sum(axis=0)
    assert weights[:6].max() < 0.1 * weights[6:].min()
    assert np.mean(fitted.predict(test) == test.labels) > 0.9


def test_fits_in_threads_repeat_and_leave_the_process_as_it_was():
    train, test = halves("svm", spread=2)
    specs = [{"use": "mlp", "max_iter": 3}, {"use": "sklearn.svm:LinearSVC", "dual": True}] * 6
    classifiers = [classifier_from(spec) for spec in specs]

    def shares(classifier):
        return classifier.fit(train, 1).predict_proba(test).tobytes()

    alone = [shares(classifier) for classifier in classifiers[:2]]
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        before = list(warnings.filters), threadpool_info()
        assert list(pool.map(shares, classifiers)) == alone * 6
        assert (list(warnings.filters), threadpool_info()) == before


def test_own_classifiers_need_neither_scikit_learn_nor_pandas():
    script = """
import sys
import ateam.evaluators.refit.evaluator, ateam.metrics
from ateam.classifiers import classifier_from
from tests.samples import blobs, encoded
table = encoded(*blobs())
for name in ("1nn", "knn", "tree", "forest", "rbf", "hopfield"):
    fitted = classifier_from(name).fit(table)
    ateam.metrics.score(ateam.metrics.check_metric("f1-macro"), fitted, table)
print([name for name in ("sklearn", "pandas") if name in sys.modules])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
