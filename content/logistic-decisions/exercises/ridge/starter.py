import numpy as np


def ridge_loss_grad(
    Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float
) -> tuple[float, np.ndarray]:
    # en: Z is (n, d), with the intercept column first.
    # en: Return (loss, grad), penalty included.
    # zh: Z 的形状是 (n, d)，第一列是截距列。返回含惩罚项的 (loss, grad)。
    raise NotImplementedError


def lam_from_c(C: float, n: int) -> float:
    # en: Return the lam that matches scikit-learn's C on n rows.
    # zh: 返回在 n 个样本上与 scikit-learn 的 C 等价的 lam。
    raise NotImplementedError
