import numpy as np


def ridge_fit(X: np.ndarray, y: np.ndarray, lam: float) -> tuple[float, np.ndarray]:
    # en: X is (n, k). Return the intercept, and the slopes of shape (k,).
    # zh: X 的形状是 (n, k)。返回截距，以及形状为 (k,) 的斜率。
    raise NotImplementedError
