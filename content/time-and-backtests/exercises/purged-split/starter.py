import numpy as np


def walk_forward(n: int, splits: int, test_size: int, gap: int) -> np.ndarray:
    # en: Return one row for each split: train stop, test start, test stop.
    # zh: 每次划分占一行：训练终点、测试起点、测试终点。
    raise NotImplementedError


def purged_train(
    start: np.ndarray, end: np.ndarray, is_test: np.ndarray, embargo: int
) -> np.ndarray:
    # en: Return True for each row that may be trained on, with shape (n,).
    # zh: 可以用于训练的样本记为 True，形状为 (n,)。
    raise NotImplementedError
