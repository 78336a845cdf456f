from collections.abc import Callable

import numpy as np


def bootstrap_interval(
    stat: Callable[[np.ndarray], float], data: np.ndarray, indices: np.ndarray, level: float = 0.95
) -> tuple[float, float]:
    # en: Each row of indices picks one resample of data.
    # en: Return (low, high).
    # zh: indices 的每一行给出对 data 的一次重抽样。返回 (low, high)。
    raise NotImplementedError
