import numpy as np


def logistic_gd(
    Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300
) -> tuple[np.ndarray, np.ndarray]:
    # en: Start from zeros.
    # en: Return (theta, history), with history[k] the loss before step k.
    # zh: 从全零出发。
    # zh: 返回 (theta, history)，history[k] 是第 k 步更新之前的损失。
    raise NotImplementedError
