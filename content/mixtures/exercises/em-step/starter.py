import numpy as np


def em_step(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covs: np.ndarray, reg: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # en: X is (n, k).
    # en: Return new weights (K,), means (K, k) and covs (K, k, k).
    # zh: X 的形状是 (n, k)。
    # zh: 返回新的 weights (K,)、means (K, k) 和 covs (K, k, k)。
    raise NotImplementedError
