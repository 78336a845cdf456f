import numpy as np

from study.grading.sharing import borrow

best_split = borrow(__file__, "../../../trees/exercises/best-split/reference.py").best_split


def boost_logits(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, rounds: int, rate: float, min_leaf: int
) -> np.ndarray:
    # en: Boost stumps on X and y.
    # en: Return the log odds for X_new, of shape (m,).
    # zh: 用 X 和 y 逐轮添加树桩，返回 X_new 的对数几率，形状为 (m,)。
    raise NotImplementedError
