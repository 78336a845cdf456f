import numpy as np


def newton_stump(
    x: np.ndarray, grad: np.ndarray, hess: np.ndarray, lam: float
) -> tuple[float, float, float]:
    """A side matters only through two sums, and running sums give them for every cut at once."""
    values, place = np.unique(x, return_inverse=True)
    G, H = np.bincount(place, grad).cumsum(), np.bincount(place, hess).cumsum()
    G_left, G_right = G[:-1], G[-1] - G[:-1]
    H_left, H_right = H[:-1], H[-1] - H[:-1]
    scores = G_left**2 / (H_left + lam) + G_right**2 / (H_right + lam)
    cut = np.flatnonzero(scores >= scores.max() - 1e-9)[0]
    threshold = (values[cut] + values[cut + 1]) / 2
    return threshold, -G_left[cut] / (H_left[cut] + lam), -G_right[cut] / (H_right[cut] + lam)
