import numpy as np


def softmax(logits: np.ndarray) -> np.ndarray:
    # en: logits is (n, K). Return each row's class probabilities.
    # zh: logits 的形状是 (n, K)。返回每个样本属于各类别的概率。
    raise NotImplementedError


def cross_entropy(logits: np.ndarray, labels: np.ndarray) -> float:
    # en: labels holds each row's true class, from 0 to K - 1.
    # en: Return the mean loss.
    # zh: labels 是每个样本的真实类别，从 0 到 K - 1。返回平均损失。
    raise NotImplementedError
