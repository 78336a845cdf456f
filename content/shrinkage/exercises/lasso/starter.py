import numpy as np


def soft_threshold(a: float | np.ndarray, t: float) -> float | np.ndarray:
    # en: Move each entry towards 0 by t, and stop at 0.
    # zh: 把每个元素朝 0 移动 t，到 0 为止。
    raise NotImplementedError


def lasso_cd(X: np.ndarray, y: np.ndarray, lam: float, sweeps: int) -> tuple[float, np.ndarray]:
    # en: X is (n, k). Return the intercept, and the slopes of shape (k,).
    # zh: X 的形状是 (n, k)。返回截距，以及形状为 (k,) 的斜率。
    raise NotImplementedError
