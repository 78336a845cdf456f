import numpy as np


def log_softmax(logits: np.ndarray) -> np.ndarray:
    # en: Shifting a row changes no probability, and makes its largest exponential 1.
    # zh: 平移一行不会改变任何概率，却能让该行最大的指数恰好为 1。
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def softmax(logits: np.ndarray) -> np.ndarray:
    """Each row's class probabilities."""
    return np.exp(log_softmax(logits))


def cross_entropy(logits: np.ndarray, labels: np.ndarray) -> float:
    """The mean of -log p(true class), without forming a p that could round to 0."""
    rows = np.arange(len(labels))
    return float(-log_softmax(logits)[rows, labels].mean())
