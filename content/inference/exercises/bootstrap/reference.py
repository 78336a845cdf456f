from collections.abc import Callable

import numpy as np


def bootstrap_interval(
    stat: Callable[[np.ndarray], float], data: np.ndarray, indices: np.ndarray, level: float = 0.95
) -> tuple[float, float]:
    """The middle share of the statistic's values over the resamples, with equal tails cut off."""
    values = [stat(data[rows]) for rows in indices]
    tail = (1 - level) / 2
    low, high = np.quantile(values, [tail, 1 - tail])
    return float(low), float(high)
