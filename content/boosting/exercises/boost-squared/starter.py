import numpy as np

from study.grading.sharing import borrow

tree_predict = borrow(__file__, "../../../trees/exercises/grow-tree/reference.py").tree_predict


def boost(
    X: np.ndarray,
    y: np.ndarray,
    X_new: np.ndarray,
    rounds: int,
    rate: float,
    depth: int,
    min_leaf: int,
) -> np.ndarray:
    # en: Boost on X and y. Return the predictions for X_new, of shape (m,).
    # zh: 用 X 和 y 做梯度提升，返回对 X_new 的预测，形状为 (m,)。
    raise NotImplementedError
