"""scikit-learn's and imbalanced-learn's faces of the reduction."""

from ateam.estimators.base import FrontierPoint
from ateam.estimators.classifier import ReducedClassifier
from ateam.estimators.selectors import AttributeSelector, InstanceSelector

__all__ = ["AttributeSelector", "FrontierPoint", "InstanceSelector", "ReducedClassifier"]
