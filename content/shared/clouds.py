"""Clouds of rows whose principal components every sound method agrees on."""

import numpy as np

from . import regression

# Five rows with mean (70, 60), components (0.8, 0.6) and (-0.6, 0.8), and variances 100 and 25.
MARKS = np.array([[59.0, 58], [65, 50], [70, 60], [75, 70], [81, 62]])
ON_THE_AXES = np.vstack([np.diag([2.0, 3, 1]), np.diag([-2.0, -3, -1])])
WIDE = np.array([[1.0, 7, 2, 0, 3], [4, 1, 3, 9, 2], [0, 2, 8, 3, 1], [2, 5, 1, 4, 3]])
# The second column never varies, and the variances of the others are out of order.
CONSTANT = np.array([[1.0, 5, 9, 2], [2, 5, 0, 7], [0, 5, 4, 1], [3, 5, 20, 4], [1, 5, 7, 9]])


def cloud(rng: np.random.Generator, rows: int) -> np.ndarray:
    """Three to five features, with no near tie between variances or a component's top loadings."""
    while True:
        X = np.column_stack([rng.normal(4, 2, rows).round(2), regression.features(rng, rows)])
        _, singular, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
        *_, second, largest = np.sort(abs(Vt)).T
        if (singular[:-1] > 1.15 * singular[1:]).all() and (largest > second + 0.02).all():
            return X
