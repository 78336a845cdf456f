import numpy as np

from study.grading.sharing import borrow

best_split = borrow(__file__, "../best-split/reference.py").best_split


def tree_predict(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, depth: int, min_leaf: int
) -> np.ndarray:
    # en: Grow a tree on X and y.
    # en: Return its predictions for X_new, of shape (m,).
    # zh: 用 X 和 y 生成一棵树，返回它对 X_new 的预测，形状为 (m,)。
    raise NotImplementedError
