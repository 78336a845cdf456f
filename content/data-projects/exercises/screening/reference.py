from collections.abc import Callable

import numpy as np


def sigmoid(z: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -z))


def fit(X: np.ndarray, y: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    # en: All that is learnt, the scaling too, is learnt here. The result gives logits.
    # zh: 凡是要从数据中学的，包括标准化，都在这里学。返回的函数给出 logit。
    mean, scale = X.mean(axis=0), X.std(axis=0)

    def design(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([np.ones(len(rows)), (rows - mean) / scale])

    Z = design(X)
    # en: A standard normal prior on each slope. It is not tuned, so plain folds stay honest.
    # zh: 每个斜率取标准正态先验。没有调参，所以普通的交叉验证就是诚实的。
    penalty = np.diag([0.0] + [1.0] * X.shape[1])
    theta = np.zeros(Z.shape[1])
    for _ in range(12):
        p = sigmoid(Z @ theta)
        grad = Z.T @ (p - y) + penalty @ theta
        hessian = (Z.T * p * (1 - p)) @ Z + penalty
        theta -= np.linalg.solve(hessian, grad)
    return lambda rows: design(rows) @ theta


def screen(
    X: np.ndarray, y: np.ndarray, X_new: np.ndarray, miss: float, alarm: float
) -> tuple[np.ndarray, np.ndarray, float]:
    folds = np.arange(len(y)) % 5
    z = np.empty(len(y))
    for fold in range(5):
        held = folds == fold
        z[held] = fit(X[~held], y[~held])(X[held])
    estimated_log_loss = np.mean(np.logaddexp(0, z) - y * z)

    p = sigmoid(fit(X, y)(X_new))
    flag = p * miss > (1 - p) * alarm
    return p, flag, estimated_log_loss
