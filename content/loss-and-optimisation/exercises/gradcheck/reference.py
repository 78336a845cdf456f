from collections.abc import Callable

import numpy as np


def finite_difference(
    f: Callable[[np.ndarray], float], theta: np.ndarray, eps: float = 1e-6
) -> np.ndarray:
    """The gradient of f at theta, by central differences."""
    # en: Each row nudges one coordinate. Adding it makes a new float array, whatever theta is.
    # zh: 每一行只扰动一个坐标。相加得到的总是新的浮点数组，即使 theta 是整数也一样。
    nudges = eps * np.eye(len(theta))
    return np.array([f(theta + nudge) - f(theta - nudge) for nudge in nudges]) / (2 * eps)
