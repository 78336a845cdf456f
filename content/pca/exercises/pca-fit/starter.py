import numpy as np


def pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    # en: X is (n, d).
    # en: Return the components, (k, d), and their variances, (k,).
    # zh: X 的形状是 (n, d)。返回主成分 (k, d) 和它们的方差 (k,)。
    raise NotImplementedError
