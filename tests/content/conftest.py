"""What differs between the versions of scikit-learn that the course describes.

Tables of figures are built outside any test, so the modules borrow these rather than use fixtures.
"""

from sklearn.linear_model import LogisticRegression

HAS_ALPHA = "alpha" in LogisticRegression().get_params()


def logistic(C=1, **settings):
    """The estimator for this C, which from version 1.10 is given as alpha = 1/C."""
    return LogisticRegression(**({"alpha": 1 / C} if HAS_ALPHA else {"C": C}), **settings)
