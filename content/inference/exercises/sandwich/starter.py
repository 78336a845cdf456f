import numpy as np


def hc1_cov(Z: np.ndarray, resid: np.ndarray) -> np.ndarray:
    # en: Z is (n, d).
    # en: Return the coefficients' covariance matrix, of shape (d, d).
    # zh: Z 的形状是 (n, d)。返回系数的协方差矩阵，形状为 (d, d)。
    raise NotImplementedError


def cluster_cov(Z: np.ndarray, resid: np.ndarray, groups: np.ndarray) -> np.ndarray:
    # en: The same, but rows with the same label in groups
    # en: may depend on each other.
    # zh: 同上，但 groups 中组号相同的样本可以不独立。
    raise NotImplementedError
