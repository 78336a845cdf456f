import numpy as np


def weighted_loss_grad(
    Z: np.ndarray, y: np.ndarray, theta: np.ndarray, w0: float, w1: float
) -> tuple[float, np.ndarray]:
    """The mean of each row's loss times its class's weight, and the gradient of that."""
    weight = np.where(y == 1, w1, w0)
    z = Z @ theta
    softplus = np.logaddexp(0, z)
    p = np.exp(z - softplus)
    loss = np.mean(weight * (softplus - y * z))
    grad = Z.T @ (weight * (p - y)) / len(y)
    return float(loss), grad


def unweight(q: float | np.ndarray, w0: float, w1: float) -> float | np.ndarray:
    """Weighting multiplied each class's share by its weight: divide it out and renormalise."""
    positive, negative = q / w1, (1 - q) / w0
    return positive / (positive + negative)
