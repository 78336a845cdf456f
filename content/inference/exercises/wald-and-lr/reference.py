import numpy as np
from scipy.special import chdtrc


def logistic_se(Z: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """The more sharply the total loss curves, the more tightly it holds the coefficients."""
    p = 1 / (1 + np.exp(-Z @ theta))
    information = Z.T @ ((p * (1 - p))[:, None] * Z)
    return np.sqrt(np.diag(np.linalg.inv(information)))


def lr_test(loss_small: float, loss_big: float, n: int, df: int) -> tuple[float, float]:
    """Twice the gain in log-likelihood, and how often useless parameters would gain as much."""
    stat = 2 * n * (loss_small - loss_big)
    # The chi-squared upper tail. It equals scipy.stats.chi2.sf(stat, df), and loads faster.
    return stat, float(chdtrc(df, stat))
