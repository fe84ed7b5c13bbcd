import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as theirs

from ateam.classifiers import classifier_from
from ateam.errors import InputError
from ateam.metrics import check_metric, score, score_answers
from tests.samples import blobs, encoded


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.integers(0, 10**6), st.integers(1, 25), st.booleans())
def test_own_metrics_equal_scikit_learns(seed, n_rows, weighted):
    rng = np.random.default_rng(seed)
    labels, answers = rng.integers(4, size=(2, n_rows))
    weights = rng.uniform(0.1, 3, n_rows) if weighted else None
    for metric, expected in {
        "accuracy": theirs.accuracy_score(labels, answers, sample_weight=weights),
        "balanced_accuracy": theirs.balanced_accuracy_score(labels, answers, sample_weight=weights),
        "f1_macro": theirs.f1_score(labels, answers, average="macro", sample_weight=weights),
    }.items():
        assert score_answers(metric, labels, answers, 5, weights) == pytest.approx(expected)


def test_spellings():
    assert check_metric("Balanced-Accuracy") == "balanced_accuracy"
    assert check_metric("macro F1") == "f1_macro"
    assert check_metric("roc-auc") == "roc_auc"
    with pytest.raises(InputError, match="Did you mean 'accuracy'"):
        check_metric("acuracy")


@pytest.mark.parametrize(
    "metric", ["roc_auc", "neg_log_loss", "f1", "matthews_corrcoef", "average_precision"]
)
def test_any_scorer_gives_what_it_gives_for_the_estimator(metric):
    table = encoded(*blobs(classes=2, spread=2.5))
    fitted, weights = classifier_from("logistic").fit(table), np.linspace(1, 3, len(table))
    features, scorer = table.features.astype(float), theirs.get_scorer(metric)
    expected = scorer(fitted.estimator, features, table.labels, sample_weight=weights)
    assert score(metric, fitted, table, weights) == pytest.approx(expected)


def test_a_scorer_that_refuses_weights_scores_without_them():
    table = encoded(*blobs(spread=2.5))
    fitted = classifier_from("logistic").fit(table)
    expected = theirs.roc_auc_score(table.labels, fitted.predict_proba(table), multi_class="ovo")
    assert score("roc_auc_ovo", fitted, table, np.ones(len(table))) == pytest.approx(expected)


def test_a_metric_for_two_classes_says_so_of_three():
    table = encoded(*blobs())
    with pytest.raises(InputError, match=r"The metric f1 cannot score.*multiclass"):
        score("f1", classifier_from("1nn").fit(table), table)
