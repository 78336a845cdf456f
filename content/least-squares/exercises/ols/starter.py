import numpy as np


def ols(Z: np.ndarray, y: np.ndarray) -> np.ndarray:
    # en: Z is (n, d), and its columns may be dependent.
    # en: Of the theta that fit y best, return the shortest.
    # zh: Z 的形状是 (n, d)，各列可能线性相关。
    # zh: 在拟合 y 最好的那些 theta 中，返回范数最小的一个。
    raise NotImplementedError
