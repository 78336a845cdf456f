import numpy as np


def lam_max(X: np.ndarray, y: np.ndarray) -> float:
    # en: Return the smallest penalty at which the lasso's slopes are all 0.
    # zh: 返回让 Lasso 的斜率全为 0 的最小惩罚强度。
    raise NotImplementedError


def one_se(lams: np.ndarray, errors: np.ndarray) -> float:
    # en: errors is (penalties, folds). Return the chosen one of lams.
    # zh: errors 每行一个惩罚强度，每列一折。返回从 lams 中选出的值。
    raise NotImplementedError
