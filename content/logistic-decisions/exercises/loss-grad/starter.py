import numpy as np


def logistic_loss_grad(
    Z: np.ndarray,
    y: np.ndarray,
    theta: np.ndarray,
) -> tuple[float, np.ndarray]:
    # en: Z is (n, d), with the intercept column first. Return (loss, grad).
    # zh: Z 的形状是 (n, d)，第一列是截距列。返回 (loss, grad)。
    raise NotImplementedError
