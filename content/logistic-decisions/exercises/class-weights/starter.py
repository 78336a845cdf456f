import numpy as np


def weighted_loss_grad(
    Z: np.ndarray, y: np.ndarray, theta: np.ndarray, w0: float, w1: float
) -> tuple[float, np.ndarray]:
    # en: w0 and w1 weight the rows of classes 0 and 1. Return (loss, grad).
    # zh: w0 和 w1 分别是类别 0 和类别 1 的权重。返回 (loss, grad)。
    raise NotImplementedError


def unweight(
    q: float | np.ndarray,
    w0: float,
    w1: float,
) -> float | np.ndarray:
    # en: Return the true probability behind the weighted model's output q.
    # zh: 由加权模型的输出 q，还原总体中的真实概率。
    raise NotImplementedError
