import numpy as np


def hinge_loss_grad(
    Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float
) -> tuple[float, np.ndarray]:
    # en: y holds 0s and 1s.
    # en: Return the penalised mean hinge loss, and its gradient.
    # zh: y 由 0 和 1 组成。返回带惩罚的平均合页损失，以及它的梯度。
    raise NotImplementedError
