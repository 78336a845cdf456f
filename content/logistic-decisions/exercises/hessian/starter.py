import numpy as np


def logistic_hessian(Z: np.ndarray, theta: np.ndarray) -> np.ndarray:
    # en: Z is (n, d), with the intercept column first.
    # en: Return the (d, d) Hessian of the mean loss.
    # zh: Z 的形状是 (n, d)，第一列是截距列。
    # zh: 返回平均损失的 Hessian，形状为 (d, d)。
    raise NotImplementedError
