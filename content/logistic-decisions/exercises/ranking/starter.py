import numpy as np


def roc_auc(y: np.ndarray, score: np.ndarray) -> float:
    # en: y holds 0 and 1. Scores may tie.
    # zh: y 的取值是 0 或 1。得分可能并列。
    raise NotImplementedError


def average_precision(y: np.ndarray, score: np.ndarray) -> float:
    # en: Rows with the same score pass a threshold together.
    # zh: 得分相同的样本会同时越过阈值。
    raise NotImplementedError
