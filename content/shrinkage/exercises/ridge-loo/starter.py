import numpy as np


def ridge_loo_mse(X: np.ndarray, y: np.ndarray, lams: np.ndarray) -> np.ndarray:
    # en: Return the mean squared leave-one-out residual for each of lams.
    # zh: 对 lams 中的每个值，返回留一残差平方的平均值。
    raise NotImplementedError
