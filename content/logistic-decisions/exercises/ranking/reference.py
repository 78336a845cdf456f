import numpy as np


def roc_auc(y: np.ndarray, score: np.ndarray) -> float:
    """The chance that a random positive outscores a random negative. A tie counts as half."""
    positives, negatives = score[y == 1, None], score[y == 0]
    return float(np.mean(positives > negatives) + np.mean(positives == negatives) / 2)


def average_precision(y: np.ndarray, score: np.ndarray) -> float:
    """Each positive adds the same recall, so this is the mean precision at their scores."""
    return float(np.mean([y[score >= threshold].mean() for threshold in score[y == 1]]))
