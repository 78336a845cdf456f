import numpy as np


def rbf(A: np.ndarray, B: np.ndarray, gamma: float) -> np.ndarray:
    # en: A is (n, d) and B is (m, d).
    # en: Return the kernel of each pair, of shape (n, m).
    # zh: A 的形状是 (n, d)，B 是 (m, d)。
    # zh: 返回每一对点的核函数值，形状为 (n, m)。
    raise NotImplementedError


def kernel_ridge(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, gamma: float, lam: float
) -> np.ndarray:
    # en: Fit on X and y. Return one prediction for each row of X_new.
    # zh: 用 X 和 y 拟合，对 X_new 的每一行返回一个预测值。
    raise NotImplementedError
