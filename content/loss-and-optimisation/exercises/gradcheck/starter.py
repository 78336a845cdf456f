from collections.abc import Callable

import numpy as np


def finite_difference(
    f: Callable[[np.ndarray], float], theta: np.ndarray, eps: float = 1e-6
) -> np.ndarray:
    # en: Return the central-difference gradient of f at theta.
    # en: theta may hold integers.
    # zh: 返回 f 在 theta 处的中心差分梯度。theta 可能是整数数组。
    raise NotImplementedError
