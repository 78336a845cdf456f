import numpy as np


def reliability(y: np.ndarray, p: np.ndarray, bins: int) -> tuple[np.ndarray, np.ndarray]:
    # en: Return the mean y and the mean p of each bin that is not empty.
    # zh: 返回每个非空的箱里 y 的均值和 p 的均值。
    raise NotImplementedError


def isotonic(score: np.ndarray, y: np.ndarray) -> np.ndarray:
    # en: Return the closest fit to y that never falls as the score rises.
    # zh: 返回最贴近 y、又不随得分上升而下降的拟合值。
    raise NotImplementedError
