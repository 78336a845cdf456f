import numpy as np


def lda(X: np.ndarray, y: np.ndarray) -> tuple[float, np.ndarray]:
    # en: X is (n, k) and y is 0 or 1.
    # en: Return b and w: b + X @ w is the log odds of class 1.
    # zh: X 的形状是 (n, k)，y 取 0 或 1。
    # zh: 返回 b 和 w，使 b + X @ w 是类别 1 的对数几率。
    raise NotImplementedError
