import numpy as np


def logistic_gd(
    Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300
) -> tuple[np.ndarray, np.ndarray]:
    # en: Start from zeros.
    # en: Return (theta, history),
    # en: where history has the loss before each step.
    # zh: 从全零出发。
    # zh: 返回 (theta, history)，history 是每一步更新之前的损失。
    raise NotImplementedError
