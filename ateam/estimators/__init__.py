"""scikit-learn's and imbalanced-learn's faces of the reduction."""

from ateam.estimators.classifier import ReducedClassifier
from ateam.estimators.selectors import AttributeSelector, InstanceSelector
from ateam.results.frontier import FrontierPoint

__all__ = ["AttributeSelector", "FrontierPoint", "InstanceSelector", "ReducedClassifier"]
