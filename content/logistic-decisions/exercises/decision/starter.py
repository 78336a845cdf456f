import numpy as np


def expected_return(
    p: float | np.ndarray, gain: float, loss: float, cost: float
) -> float | np.ndarray:
    # en: Win gain with probability p, otherwise lose loss.
    # en: Pay cost either way.
    # zh: 以概率 p 赚 gain，否则亏 loss；无论盈亏都要付 cost。
    raise NotImplementedError


def break_even(gain: float, loss: float, cost: float) -> float:
    # en: Return the p at which the expected return is 0.
    # zh: 返回使期望收益为 0 的 p。
    raise NotImplementedError
