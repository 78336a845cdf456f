import numpy as np


def leverage(Z: np.ndarray) -> np.ndarray:
    """The diagonal of the projection onto the columns of Z, without forming that n by n matrix."""
    # Q's columns are an orthonormal basis of the same space, so the projection is Q @ Q.T.
    Q, _ = np.linalg.qr(Z)
    return np.sum(Q**2, axis=1)


def loo_residuals(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A row pulls the fit a share h of the way to itself, which leaves 1 - h of its true miss."""
    theta, *_ = np.linalg.lstsq(Z, y)
    return (y - Z @ theta) / (1 - leverage(Z))
