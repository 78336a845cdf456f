import numpy as np


def ledoit_wolf(X: np.ndarray) -> tuple[np.ndarray, float]:
    # en: X is (n, d).
    # en: Return the shrunk covariance matrix, (d, d), and the weight used.
    # zh: X 的形状是 (n, d)。
    # zh: 返回收缩后的协方差矩阵 (d, d) 和所用的收缩权重。
    raise NotImplementedError
