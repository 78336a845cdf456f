import numpy as np


def rank_ic(score: np.ndarray, future: np.ndarray) -> np.ndarray:
    # en: Both are (days, assets). Return each day's rank correlation.
    # zh: 两个数组的形状都是 (天数, 资产数)。返回每天的秩相关。
    raise NotImplementedError


def newey_west_se(x: np.ndarray, lags: int) -> float:
    # en: Return the standard error of the mean of x.
    # zh: 返回 x 的均值的标准误。
    raise NotImplementedError
