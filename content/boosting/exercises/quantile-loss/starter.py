import numpy as np


def pinball(y: np.ndarray, pred: np.ndarray, tau: float) -> float:
    # en: Return the mean pinball loss, as one number.
    # zh: 返回平均的分位数损失，是一个数。
    raise NotImplementedError


def best_round(losses: np.ndarray, patience: int) -> int:
    # en: Return the index of the best loss that is read before stopping.
    # zh: 返回停止之前读到的最好成绩的下标。
    raise NotImplementedError
