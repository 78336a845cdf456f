import numpy as np


def leverage(Z: np.ndarray) -> np.ndarray:
    # en: Z is (n, d). Return each row's leverage, of shape (n,).
    # zh: Z 的形状是 (n, d)。返回每一行的杠杆值，形状为 (n,)。
    raise NotImplementedError


def loo_residuals(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    # en: Return each y minus what the other rows' fit predicts for it.
    # zh: 对每一行，返回 y 减去其余各行的拟合对它的预测。
    raise NotImplementedError
