import numpy as np


def r_squared(y: np.ndarray, pred: np.ndarray, baseline: np.ndarray) -> float:
    # en: Return the share of baseline's squared error that pred removes.
    # zh: 返回 pred 消除了 baseline 的平方误差的多大比例。
    raise NotImplementedError
