import numpy as np


def platt_scale(
    score: np.ndarray,
    y: np.ndarray,
    is_dev: np.ndarray,
) -> np.ndarray:
    # en: Fit on the development rows.
    # en: Return a calibrated probability for every row.
    # zh: 在开发集上拟合，再为每个样本返回校准后的概率。
    raise NotImplementedError
