import numpy as np


def nb_log_proba(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    # en: Fit on X and y. Return log posteriors:
    # en: a row for each new row, a column for each class.
    # zh: 用 X 和 y 拟合。返回后验的对数：每个新样本一行，每个类别一列。
    raise NotImplementedError
