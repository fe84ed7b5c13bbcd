"""scikit-learn's and imbalanced-learn's checks, for any of the project's estimators."""

from imblearn.utils.estimator_checks import estimator_checks_generator as sampler_checks
from pytest import mark, param
from sklearn.utils.estimator_checks import estimator_checks_generator as estimator_checks

NOT_APPLICABLE = {"check_array_api_input": "tables are read into numpy, on the CPU"}
"""Checks that cannot apply to the estimators, with the reason."""


def with_all_checks(*estimators):
    """Parametrize a test of `(estimator, check)`."""
    cases = []
    for estimator in estimators:
        checks = list(estimator_checks(estimator))
        if hasattr(estimator, "fit_resample"):
            checks += sampler_checks(estimator)
        for instance, check in checks:
            name = check.func.__name__
            reason = NOT_APPLICABLE.get(name)
            marks = [mark.skip(reason=reason)] if reason else []
            cases.append(
                param(instance, check, id=f"{type(estimator).__name__}-{name}", marks=marks)
            )
    return mark.parametrize(("estimator", "check"), cases)
