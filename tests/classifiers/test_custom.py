import json

import numpy as np
import pytest
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier, VotingClassifier
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ateam.classifiers import classifier_from, names_code
from ateam.errors import InputError
from tests.samples import blobs, encoded

TABLE = encoded(*blobs(spread=1.5))
OWN_FILE = """
from pathlib import Path
import numpy as np
Path(__file__).with_suffix(".ran").touch()

class Always:
    def __init__(self, answer=0):
        self.answer = answer
    def get_params(self, deep=True):
        return {"answer": self.answer}
    def fit(self, X, y):
        return self
    def predict(self, X):
        return np.full(len(X), self.answer)
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.py").write_text(OWN_FILE)
    return f"{tmp_path / 'own.py'}:Always"


def stored(classifier):
    return json.loads(json.dumps(classifier.spec(), allow_nan=False))


@pytest.mark.parametrize(
    "given",
    [
        GaussianNB,
        "sklearn.svm.LinearSVC",
        {"use": "sklearn.svm:SVC", "C": 3, "decision_function_shape": "ovo"},
        {"use": SVC(C=3), "kernel": "poly"},
        GaussianNB(priors=np.array([0.2, 0.3, 0.5])),
        LogisticRegression(C=np.inf, class_weight={0: 1, 1: 2, 2: 1}),
        make_pipeline(MinMaxScaler((-1, 1)), SelectKBest(f_classif, k=2), SVC()),
        VotingClassifier([("a", GaussianNB()), ("b", RandomForestClassifier(3, n_jobs=-1))]),
    ],
    ids=lambda given: str(given)[:24],
)
def test_an_estimator_is_rebuilt_exactly_from_its_spec(given):
    classifier = classifier_from(given)
    rebuilt = classifier_from(stored(classifier))
    fitted = classifier.fit(TABLE, 5)
    shares = fitted.predict_proba(TABLE)
    assert repr(rebuilt.estimator) == repr(classifier.estimator) and names_code(stored(classifier))
    assert np.array_equal(rebuilt.fit(TABLE, 5).predict_proba(TABLE), shares)
    assert np.array_equal(shares.argmax(axis=1), fitted.predict(TABLE))


def test_a_classifier_in_a_users_file_is_stored_by_that_file(own):
    spec = stored(classifier_from({"use": own, "answer": 2}))
    assert spec == {"use": own, "answer": 2}
    assert (classifier_from(spec).fit(TABLE).predict_proba(TABLE) == [0, 0, 1]).all()


def test_what_json_cannot_say_has_no_spec():
    frozen = FrozenEstimator(GaussianNB().fit(TABLE.features, TABLE.labels))
    for estimator in (
        make_pipeline(FunctionTransformer(lambda X: X), GaussianNB()),
        DecisionTreeClassifier(random_state=np.random.RandomState(0)),
        frozen,
    ):
        assert classifier_from(estimator).spec() is None


def test_a_presets_parameters_never_run_code(own, tmp_path):
    for spec in (
        {"use": "adaboost", "estimator": {"use": own}},
        {"use": "svm", "kernel": {"$import": own}},
        {"use": "stacking", "members": [own]},
        {"use": "stacking", "final": {"use": "stacking", "final": {"use": own}}},
    ):
        assert not names_code(spec)
        with pytest.raises(InputError):
            classifier_from(spec)
    assert not (tmp_path / "own.ran").exists()
    assert names_code(own) and names_code({"use": own}) and names_code({"use": {"use": own}})
    assert not (tmp_path / "own.ran").exists()


def test_the_users_estimator_and_the_table_are_left_alone():
    estimator = make_pipeline(StandardScaler(copy=False), DecisionTreeClassifier())
    features = TABLE.features.copy()
    classifier_from(estimator).fit(TABLE).predict(TABLE)
    assert np.array_equal(TABLE.features, features)
    assert estimator[-1].random_state is None and not hasattr(estimator[-1], "tree_")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (LinearRegression(), "predicts no classes"),
        (StandardScaler(), "no `predict` method"),
        ("sklearn.svm:Nothing", "Cannot load"),
        ({"use": "sklearn.svm:SVC", "gama": 1}, "gama"),
        (make_pipeline(SVC(C=-1)), "'C' parameter"),
    ],
)
def test_what_is_no_classifier_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        classifier_from(given)


def test_a_failing_fit_reports_its_own_error(own):
    with pytest.raises(InputError, match=r"GaussianNB cannot be fitted.*Number of priors"):
        classifier_from(GaussianNB(priors=[0.5, 0.5])).fit(TABLE)
    with pytest.raises(InputError, match="no class"):
        classifier_from({"use": own, "answer": 0.5}).fit(TABLE).predict(TABLE)


def test_class_weights_go_by_the_users_labels_even_if_a_class_is_missing():
    values, codes = blobs()
    table = encoded(values, codes + 1).take(np.flatnonzero(codes))
    pipeline = make_pipeline(LogisticRegression(class_weight={1: 9, 2: 5}))
    assert classifier_from(pipeline).fit(table).estimator[-1].class_weight == {0: 5, 1: 1}
    with pytest.raises(InputError, match="class_weight names 0, which is no class"):
        classifier_from(LogisticRegression(class_weight={0: 2})).fit(table)


def test_work_follows_the_estimators_parameters():
    def work(estimator):
        return classifier_from(estimator).work(300, 20, 2, 3000)

    assert work(GaussianNB()) * 20 < work(RandomForestClassifier())
    assert work(RandomForestClassifier()) * 9 < work(RandomForestClassifier(1000))
    assert work(SVC()) * 15 < work(GridSearchCV(SVC(), {"C": [1, 2, 3]}))
    assert work(SVC()) * 15 < work(make_pipeline(StandardScaler(), BaggingClassifier(SVC(), 20)))
