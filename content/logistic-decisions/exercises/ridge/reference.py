import numpy as np

from study.grading.sharing import borrow

logistic_loss_grad = borrow(__file__, "../loss-grad/reference.py").logistic_loss_grad


def ridge_loss_grad(
    Z: np.ndarray, y: np.ndarray, theta: np.ndarray, lam: float
) -> tuple[float, np.ndarray]:
    """The mean loss plus (lam / 2) ‖slopes‖², and its gradient. The intercept goes free."""
    loss, grad = logistic_loss_grad(Z, y, theta)
    slopes = theta[1:]
    grad[1:] += lam * slopes
    return loss + lam / 2 * float(slopes @ slopes), grad


def lam_from_c(C: float, n: int) -> float:
    """Dividing C · (sum of losses) + ‖slopes‖² / 2 by nC leaves the mean loss and this lam."""
    return 1 / (n * C)
