import numpy as np


def vif(X: np.ndarray) -> np.ndarray:
    # en: X is (n, k), with no column of ones.
    # en: Return each feature's variance inflation factor.
    # zh: X 的形状是 (n, k)，不含全 1 列。返回每个特征的方差膨胀因子。
    raise NotImplementedError
