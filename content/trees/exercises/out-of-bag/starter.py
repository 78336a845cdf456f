import numpy as np


def oob_predict(pred: np.ndarray, samples: np.ndarray) -> np.ndarray:
    # en: Both are (trees, n).
    # en: Return each row's out-of-bag mean, of shape (n,).
    # zh: 两者的形状都是 (树的棵数, n)。
    # zh: 返回每个样本的袋外预测，形状为 (n,)。
    raise NotImplementedError
