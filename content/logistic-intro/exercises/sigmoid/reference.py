import numpy as np


def sigmoid(z: float | np.ndarray) -> float | np.ndarray:
    """1 / (1 + e^-z), by way of its logarithm, so that nothing overflows."""
    return np.exp(-np.logaddexp(0, -z))


def logit(p: float | np.ndarray) -> float | np.ndarray:
    """The log odds: the inverse of the sigmoid."""
    return np.log(p / (1 - p))
