import numpy as np


def logistic_loss_grad(Z: np.ndarray, y: np.ndarray, theta: np.ndarray) -> tuple[float, np.ndarray]:
    """The mean negative log-likelihood, and its gradient in theta."""
    z = Z @ theta
    # en: logaddexp(0, z) is log(1 + e^z), computed without ever forming e^z.
    # zh: logaddexp(0, z) 就是 log(1 + e^z)，但不会真的去算 e^z。
    softplus = np.logaddexp(0, z)
    p = np.exp(z - softplus)
    loss = np.mean(softplus - y * z)
    grad = Z.T @ (p - y) / len(y)
    return float(loss), grad
