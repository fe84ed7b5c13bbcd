"""The presets that scikit-learn and XGBoost carry out."""

from importlib.util import find_spec
from itertools import pairwise
from math import isqrt

from pydantic import Field, PositiveInt

from ateam.classifiers.scikit import Preset
from ateam.errors import InputError


def sorting_work(n_rows: int) -> int:
    """About n log n."""
    return n_rows * n_rows.bit_length()


def n_outputs(n_classes: int) -> int:
    return 1 if n_classes <= 2 else n_classes


class Logistic(Preset):
    """Logistic regression: scikit-learn's LogisticRegression."""

    name = "logistic"
    path = "sklearn.linear_model:LogisticRegression"

    C: float = Field(1.0, gt=0)
    """Higher values regularise less."""
    max_iter: PositiveInt = 200
    """The most steps of the solver."""

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        each_row = (n_features + 40) * n_outputs(n_classes)
        return 2_000_000 + each_row * (15 * n_rows + n_queries)


class Svm(Preset):
    """A support vector machine with a Gaussian kernel: scikit-learn's SVC."""

    name = "svm"
    path = "sklearn.svm:SVC"

    C: float = Field(1.0, gt=0)
    """Higher values regularise less."""

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        return 1_000_000 + n_rows * (n_rows + n_queries) * (n_features + 60) // 3


class NaiveBayes(Preset):
    """Gaussian naive Bayes: scikit-learn's GaussianNB."""

    name = "naive-bayes"
    path = "sklearn.naive_bayes:GaussianNB"

    var_smoothing: float = Field(0.01, ge=0)
    """The share of the largest variance that is added to each, since a few rows often agree."""

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        return 800_000 + (n_features + 8) * (10 * n_rows + 4 * n_queries * n_classes)


class AdaBoost(Preset):
    """Boosted stumps: scikit-learn's AdaBoostClassifier."""

    name = "adaboost"
    path = "sklearn.ensemble:AdaBoostClassifier"
    scalings = ("min-max",)

    n_estimators: PositiveInt = 50
    """How many stumps."""

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        stump = 900_000 + 5 * n_features * sorting_work(n_rows) + 80 * n_queries
        return self.n_estimators * stump


class GradientBoosting(Preset):
    """Gradient-boosted trees: scikit-learn's GradientBoostingClassifier."""

    name = "gradient-boosting"
    path = "sklearn.ensemble:GradientBoostingClassifier"
    scalings = ("min-max",)

    n_estimators: PositiveInt = 50
    """How many rounds."""
    learning_rate: float = Field(0.2, gt=0)
    """How much of each round's tree is added."""
    max_features: str | int | float | None = "sqrt"
    """How many features each split chooses from."""

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        drawn = isqrt(n_features) if self.max_features == "sqrt" else n_features
        tree = 320_000 + 15 * drawn * sorting_work(n_rows) + 8 * n_queries
        return self.n_estimators * n_outputs(n_classes) * tree


class XgBoost(Preset):
    """Gradient-boosted trees: XGBoost's XGBClassifier. Needs `pip install ateam[xgboost]`."""

    name = "xgboost"
    path = "xgboost:XGBClassifier"
    scalings = ("min-max",)

    n_estimators: PositiveInt = 50
    """How many rounds."""
    max_depth: int = Field(4, ge=0)
    """The most splits from a tree's root to a leaf; 0 for no limit."""
    max_bin: int = Field(64, ge=2)
    """How many thresholds of a feature are tried."""
    verbosity: int = 0
    """How much XGBoost prints."""

    def check(self) -> None:
        if not find_spec("xgboost"):
            raise InputError("The classifier xgboost needs XGBoost: pip install 'ateam[xgboost]'")
        super().check()

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        tree = 30_000 + n_features * (1_500 + 3 * n_rows) + 8 * n_queries
        return 2_500_000 + self.n_estimators * n_outputs(n_classes) * tree


class Mlp(Preset):
    """A multilayer perceptron: scikit-learn's MLPClassifier."""

    name = "mlp"
    path = "sklearn.neural_network:MLPClassifier"

    hidden_layer_sizes: tuple[PositiveInt, ...] | PositiveInt = (32,)
    """How many units each hidden layer has."""
    activation: str = "relu"
    """identity, logistic, tanh or relu."""
    solver: str = "lbfgs"
    """lbfgs, which suits few rows, adam or sgd."""
    alpha: float = Field(1.0, ge=0)
    """Higher values regularise more."""
    max_iter: PositiveInt = 60
    """The most passes over the rows."""

    def work(self, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> int:
        hidden = self.hidden_layer_sizes
        sizes = [n_features, *([hidden] if isinstance(hidden, int) else hidden), n_classes]
        each_row = sum(after * (before + 30) for before, after in pairwise(sizes)) // 4
        return 2_000_000 + self.max_iter * (130_000 + n_rows * each_row) + n_queries * each_row
