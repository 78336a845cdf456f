import numpy as np


def sigmoid(z: float | np.ndarray) -> float | np.ndarray:
    # en: From a logit to a probability,
    # en: for a number or an array of any shape.
    # zh: 把 logit 变成概率。输入可以是一个数，也可以是任意形状的数组。
    raise NotImplementedError


def logit(p: float | np.ndarray) -> float | np.ndarray:
    # en: And back again.
    # zh: 再从概率变回 logit。
    raise NotImplementedError
