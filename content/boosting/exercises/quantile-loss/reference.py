import numpy as np


def pinball(y: np.ndarray, pred: np.ndarray, tau: float) -> float:
    """Each unit too low costs tau, and each unit too high costs 1 - tau."""
    miss = y - pred
    return float(np.mean(np.where(miss >= 0, tau, 1 - tau) * np.abs(miss)))


def best_round(losses: np.ndarray, patience: int) -> int:
    """The distance from the best round is the number of failures in a row."""
    best = 0
    for index, loss in enumerate(losses):
        if loss < losses[best]:
            best = index
        elif index - best >= patience:
            break
    return best
