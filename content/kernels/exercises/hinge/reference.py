import numpy as np


def hinge_loss_grad(
    Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float
) -> tuple[float, np.ndarray]:
    """Every row with a margin below 1 pulls with the same force, and the others not at all."""
    signs = 2 * y - 1
    margins = signs * (Z @ theta)
    penalised = np.concatenate([[0], theta[1:]])
    loss = np.maximum(0, 1 - margins).mean() + lam / 2 * penalised @ penalised
    grad = -Z.T @ (signs * (margins < 1)) / len(y) + lam * penalised
    return float(loss), grad
