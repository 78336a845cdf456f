import numpy as np

from study.grading.sharing import borrow

logistic_loss_grad = borrow(__file__, "../loss-grad/reference.py").logistic_loss_grad


def logistic_gd(
    Z: np.ndarray, y: np.ndarray, rate: float = 0.1, steps: int = 300
) -> tuple[np.ndarray, np.ndarray]:
    """Gradient descent from zeros: the final theta, and the loss before each step."""
    theta = np.zeros(Z.shape[1])
    history = np.empty(steps)
    for step in range(steps):
        history[step], grad = logistic_loss_grad(Z, y, theta)
        theta -= rate * grad
    return theta, history
