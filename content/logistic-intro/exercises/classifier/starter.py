import numpy as np


class LogisticClassifier:
    def __init__(
        self,
        lr: float = 0.1,
        num_iterations: int = 1000,
    ) -> None:
        self.lr = lr
        self.num_iterations = num_iterations

    def fit(self, X: np.ndarray, y: np.ndarray) -> None:
        # en: X is (n, k), with no intercept column.
        # en: Learn self.weights and self.bias from zeros.
        # zh: X 的形状是 (n, k)，不含截距列。
        # zh: 从全零出发，学出 self.weights 和 self.bias。
        raise NotImplementedError

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def predict(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError
