"""The classifiers that a table is reduced for. Only a fit that needs scikit-learn imports it."""

from ateam.classifiers.base import Classifier, ClassifierError, Fitted
from ateam.classifiers.catalogue import PRESETS, classifier_from, names_code

__all__ = ["PRESETS", "Classifier", "ClassifierError", "Fitted", "classifier_from", "names_code"]
