import numpy as np

from study.grading.sharing import borrow

logistic_loss_grad = borrow(__file__, "../loss-grad/reference.py").logistic_loss_grad
logistic_hessian = borrow(__file__, "../hessian/reference.py").logistic_hessian


def platt_scale(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    """Probabilities for all rows, from a logistic regression on the development rows' scores."""
    Z = np.column_stack([np.ones(len(score)), score])
    Z_dev, y_dev = Z[is_dev], y[is_dev]
    theta = np.zeros(2)
    # en: Newton's method: near the optimum, each step doubles the number of correct digits.
    # zh: 牛顿法：接近最优解时，每走一步，正确的位数就翻一倍。
    for _ in range(20):
        _, grad = logistic_loss_grad(Z_dev, y_dev, theta)
        theta -= np.linalg.solve(logistic_hessian(Z_dev, theta), grad)
    return np.exp(-np.logaddexp(0, -(Z @ theta)))
