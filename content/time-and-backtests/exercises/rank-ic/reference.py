import numpy as np


def centred_ranks(values: np.ndarray) -> np.ndarray:
    """Each entry's rank in its row, less the mean rank. Equal entries share their ranks."""
    # A rank rises by 1 for each entry beaten, and by 1/2 for each tie.
    return np.asarray(np.sign(values[:, :, None] - values[:, None, :]).sum(axis=2) / 2)


def rank_ic(score: np.ndarray, future: np.ndarray) -> np.ndarray:
    """The ordinary correlation of the ranks, one day at a time."""
    a, b = centred_ranks(score), centred_ranks(future)
    return np.asarray((a * b).sum(axis=1) / np.sqrt((a**2).sum(axis=1) * (b**2).sum(axis=1)))


def newey_west_se(x: np.ndarray, lags: int) -> float:
    """The variance of a mean also holds the covariances of nearby days, once in each direction."""
    n, deviation = len(x), x - x.mean()
    variance = deviation @ deviation / n
    for lag in range(1, lags + 1):
        covariance = deviation[lag:] @ deviation[:-lag] / n
        variance += 2 * (1 - lag / (lags + 1)) * covariance
    return float(np.sqrt(variance / n))
