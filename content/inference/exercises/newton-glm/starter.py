import numpy as np


def glm_newton(Z: np.ndarray, y: np.ndarray, family: str, steps: int = 25) -> np.ndarray:
    # en: family is "bernoulli" or "poisson".
    # en: Start at the fit with an intercept alone.
    # zh: family 是 "bernoulli" 或 "poisson"。从只有截距时的最优解出发。
    raise NotImplementedError
