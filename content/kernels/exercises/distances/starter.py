import numpy as np


def sq_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    # en: A is (n, d) and B is (m, d).
    # en: Return the squared distances, of shape (n, m).
    # zh: A 的形状是 (n, d)，B 是 (m, d)。返回距离的平方，形状为 (n, m)。
    raise NotImplementedError
