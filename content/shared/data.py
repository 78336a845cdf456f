"""The inputs that the logistic regression exercises are checked on."""

from collections.abc import Iterator

import numpy as np

Case = tuple[np.ndarray, np.ndarray, np.ndarray]

# Largest first, then past each point where some usual shortcut stops being right.
LARGE_LOGITS = (1000.0, 750.0, 710.0, 501.0, 101.0, 40.0, 36.0, 33.0, 29.0, 25.0, 19.0, 12.0)
# Beyond a batch of 1000 or 2048, and few enough for an n by n matrix.
MANY_ROWS = 2102


def with_intercept(*columns: object) -> np.ndarray:
    features = np.column_stack([np.asarray(column, dtype=float) for column in columns])
    return np.column_stack([np.ones(len(features)), features])


# The data behind the run record in the notes.
NOTES_Z = with_intercept(np.linspace(-2, 2, 20))
NOTES_Y = np.array([0, 0, 0, 0, 0, 1, 1, 1, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1, 1])
SEPARABLE_Y = (NOTES_Z[:, 1] > 0).astype(int)

# Two rows, each the other's mirror image: the gradient at zero is (0, -0.5).
PAIR_Z = with_intercept([-1, 1])
PAIR_Y = np.array([0, 1])


def labels(rng: np.random.Generator, rows: int) -> np.ndarray:
    """Both classes, in unequal numbers where there is room."""
    positives = rng.integers(1, max(2, (rows + 1) // 2))
    y = (np.arange(rows) < positives).astype(int)
    return rng.permutation(y if rng.random() < 0.5 else 1 - y)


def ordinary(rng: np.random.Generator, rows: int) -> Case:
    """Z, y and theta with logits within ±8, where every way of computing the loss agrees."""
    slopes = 1 + rows % 3
    Z = with_intercept(rng.uniform(-2, 2, (rows, slopes)).round(3))
    theta = rng.uniform(0.2, 1.1, slopes + 1).round(3) * rng.choice([-1, 1], slopes + 1)
    return Z, labels(rng, rows), theta


def awkward() -> Iterator[Case]:
    """Sizes and labels that hide, or bring out, a confusion of rows with columns."""
    yield with_intercept([2]), np.array([1]), np.array([0.5, -1.0])
    yield np.ones((3, 1)), np.array([0, 1, 1]), np.array([-0.4])
    yield with_intercept([0.5, 3]), np.array([0, 0]), np.zeros(2)
    yield with_intercept([2, -1, 0]), np.array([1, 1, 1]), np.array([0.3, -0.8])
    yield with_intercept([1, 0, -2], [3, 1, 1]), np.array([1, 0, 0]), np.array([0.1, 0.7, -0.6])
    yield ordinary(np.random.default_rng(0), MANY_ROWS)


def extreme() -> Iterator[Case]:
    """Rows that are confidently wrong, then confidently right, then a mixture."""
    for y in 1 - PAIR_Y, PAIR_Y:
        for logit in LARGE_LOGITS:
            yield PAIR_Z, y, np.array([0.0, logit])
        # A large feature magnifies whatever is left of p - y.
        for feature in 1000, 101:
            yield with_intercept([-feature, feature]), y, np.array([0.0, 1.0])
    yield with_intercept([-1000, 0.5, 800, 1000]), np.array([1, 1, 0, 1]), np.array([0.0, 1.0])
    yield PAIR_Z, PAIR_Y, np.array([-900.0, 2.0])
