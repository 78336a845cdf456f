import numpy as np


def screen(
    X: np.ndarray,
    y: np.ndarray,
    X_new: np.ndarray,
    miss: float,
    alarm: float,
) -> tuple[np.ndarray, np.ndarray, float]:
    # en: Return p, flag and estimated_log_loss.
    # zh: 返回 p、flag 和 estimated_log_loss。
    raise NotImplementedError


# en: Running this file tries your function on one split.
# en: Grading skips this part.
# zh: 运行本文件，会在一次划分上试用你的函数。批改时不运行这一段。
if __name__ == "__main__":
    from sklearn.datasets import load_breast_cancer
    from sklearn.metrics import log_loss

    X, benign = load_breast_cancer(return_X_y=True)
    y = 1 - benign
    train, new = np.split(np.random.default_rng(0).permutation(len(y)), [380])
    print("X:", X[train].shape, " X_new:", X[new].shape, " mean y:", y[train].mean().round(3))
    p, flag, estimate = screen(X[train], y[train], X[new], miss=20.0, alarm=1.0)
    cost = np.where(flag, 1 - y[new], 20 * y[new]).mean()
    print(f"estimated_log_loss: {estimate:.3f}")
    print(f"log_loss: {log_loss(y[new], p):.3f}  cost: {cost:.3f}")
