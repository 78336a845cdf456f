import numpy as np


def glm_newton(Z: np.ndarray, y: np.ndarray, family: str, steps: int = 25) -> np.ndarray:
    """Each step jumps to the bottom of the bowl that has the loss's gradient and curvature."""
    counts = family == "poisson"
    theta = np.zeros(Z.shape[1])
    theta[0] = np.log(y.mean() if counts else y.mean() / (1 - y.mean()))
    for _ in range(steps):
        z = Z @ theta
        mu = np.exp(z) if counts else 1 / (1 + np.exp(-z))
        variance = mu if counts else mu * (1 - mu)
        # Both are sums over the rows: the 1/n of the mean loss cancels in the step.
        gradient = Z.T @ (mu - y)
        hessian = Z.T @ (variance[:, None] * Z)
        theta -= np.linalg.solve(hessian, gradient)
    return theta
