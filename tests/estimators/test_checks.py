"""scikit-learn's checks, and imbalanced-learn's for the sampler."""

from ateam import AttributeSelector, InstanceSelector, ReducedClassifier
from tests.estimator_checks import with_all_checks


@with_all_checks(
    ReducedClassifier(effort="fast"),
    InstanceSelector(effort="fast"),
    AttributeSelector(effort="fast"),
)
def test_the_libraries_checks(estimator, check):
    check(estimator)
