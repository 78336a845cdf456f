import numpy as np


def holm(p: np.ndarray) -> np.ndarray:
    # en: Return the adjusted p-values, in the order of p.
    # zh: 返回校正后的 p 值，顺序与 p 一致。
    raise NotImplementedError


def benjamini_hochberg(p: np.ndarray) -> np.ndarray:
    # en: Return the adjusted p-values, in the order of p.
    # zh: 返回校正后的 p 值，顺序与 p 一致。
    raise NotImplementedError
