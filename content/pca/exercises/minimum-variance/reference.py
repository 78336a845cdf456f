import numpy as np


def min_variance(cov: np.ndarray) -> np.ndarray:
    """At the minimum no transfer between assets helps, so cov @ weights has equal entries."""
    unscaled = np.linalg.solve(cov, np.ones(len(cov)))
    return unscaled / unscaled.sum()
