import numpy as np


def min_variance(cov: np.ndarray) -> np.ndarray:
    # en: cov is (d, d). Return weights of shape (d,) that sum to 1.
    # zh: cov 的形状是 (d, d)。返回总和为 1 的权重，形状为 (d,)。
    raise NotImplementedError
