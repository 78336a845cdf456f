import numpy as np


class LogisticClassifier:
    """Logistic regression, trained by gradient descent on the mean cross-entropy."""

    def __init__(self, lr: float = 0.1, num_iterations: int = 1000) -> None:
        self.lr = lr
        self.num_iterations = num_iterations

    def fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self.weights = np.zeros(X.shape[1])
        self.bias = 0.0
        for _ in range(self.num_iterations):
            error = self.predict_proba(X) - y
            self.weights -= self.lr * X.T @ error / len(y)
            self.bias -= self.lr * error.mean()

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        z = X @ self.weights + self.bias
        # en: The sigmoid, in a form that cannot overflow.
        # zh: sigmoid 的一种不会溢出的写法。
        return (1 + np.tanh(z / 2)) / 2

    def predict(self, X: np.ndarray) -> np.ndarray:
        return (self.predict_proba(X) >= 0.5).astype(int)
