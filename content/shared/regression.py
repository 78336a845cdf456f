"""Ordinary data for the regression exercises, on which every sound method agrees."""

import numpy as np

# Numbers of rows that leave room for the two to four features.
SIZES = (7, 8, 9, 12, 17, 25, 40)


def with_ones(X: object) -> np.ndarray:
    """The features, or the one feature, behind a column of ones."""
    features = np.asarray(X, dtype=float)
    return np.column_stack([np.ones(len(features)), features])


def features(rng: np.random.Generator, rows: int) -> np.ndarray:
    """Correlated columns with unequal means and spreads, so that no shortcut is right by luck.

    They are drawn again until they are far from dependent, and no row decides the fit alone.
    """
    k = 2 + rows % 3
    while True:
        correlated = rng.normal(size=(rows, k)) + rng.normal(size=(rows, 1))
        X = (correlated * rng.uniform(0.5, 2, k) + rng.uniform(1, 3, k)).round(2)
        U, singular, _ = np.linalg.svd(with_ones(X), full_matrices=False)
        if singular[0] < 100 * singular[-1] and (U**2).sum(axis=1).max() < 0.95:
            return X


def targets(rng: np.random.Generator, X: np.ndarray) -> np.ndarray:
    """An intercept, a weight of either sign for each feature, and noise."""
    rows, k = X.shape
    w = rng.uniform(0.5, 2, k) * rng.choice([-1, 1], k)
    return (rng.uniform(2, 5) + X @ w + rng.normal(size=rows)).round(2)


def xy(rng: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    X = features(rng, rows)
    return X, targets(rng, X)


def zy(rng: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    X, y = xy(rng, rows)
    return with_ones(X), y
