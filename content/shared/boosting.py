"""Data for the boosting exercises, on which every sound tree learner makes the same splits."""

from collections.abc import Callable

import numpy as np


def untied(
    rng: np.random.Generator,
    rows: int,
    targets: Callable[[np.ndarray], np.ndarray],
    model: Callable[..., np.ndarray],
    *settings: float,
) -> tuple[object, ...]:
    """Arguments for model(X, y, X_new, *settings), drawn again until no tie decides the result.

    Mirroring the features reverses the order of the candidate splits, and so shows up a tie.
    Training values are quarters and new ones odd sixteenths, so none lies on a threshold.
    """
    while True:
        X = np.column_stack([rng.permutation(80)[:rows] - 20 for _ in range(2)]) / 4
        y, X_new = targets(X), (2 * rng.integers(-48, 128, (rows - 2, 2)) + 1) / 16
        both = np.vstack([X, X_new])
        mirrored = model(-X[:, ::-1], y, -both[:, ::-1], *settings)
        if np.allclose(model(X, y, both, *settings), mirrored, rtol=0, atol=1e-10):
            return X, y, X_new, *settings
