import numpy as np

from study.grading.sharing import borrow


def forecast(
    X: np.ndarray,
    y: np.ndarray,
    X_new: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    # en: Return pred, low, high and estimated_rmse.
    # zh: 返回 pred、low、high 和 estimated_rmse。
    raise NotImplementedError


haystack = borrow(__file__, "haystack.py").haystack

# en: Running this file tries your function on one split.
# en: Grading skips this part.
# zh: 运行本文件，会在一次划分上试用你的函数。批改时不运行这一段。
if __name__ == "__main__":
    X, y = haystack(seed=0)
    X, X_new, y, y_new = X[:331], X[331:], y[:331], y[331:]
    print("X:", X.shape, " X_new:", X_new.shape, " y.std():", y.std().round(1))
    pred, low, high, estimate = forecast(X, y, X_new)
    print(f"estimated_rmse: {estimate:.1f}  rmse: {np.sqrt(np.mean((y_new - pred) ** 2)):.1f}")
    print(f"low <= y <= high: {np.mean((low <= y_new) & (y_new <= high)):.0%}")
    print(f"high - low: {np.mean(high - low):.0f}")
