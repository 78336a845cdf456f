import numpy as np


def logistic_se(Z: np.ndarray, theta: np.ndarray) -> np.ndarray:
    # en: Z is (n, d).
    # en: Return each coefficient's standard error, of shape (d,).
    # zh: Z 的形状是 (n, d)。返回每个系数的标准误，形状为 (d,)。
    raise NotImplementedError


def lr_test(loss_small: float, loss_big: float, n: int, df: int) -> tuple[float, float]:
    # en: The losses are means. Return the statistic and its p-value.
    # zh: 两个损失都是平均值。返回统计量和它的 p 值。
    raise NotImplementedError
