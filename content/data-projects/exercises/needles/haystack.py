import numpy as np


def haystack(seed: int) -> tuple[np.ndarray, np.ndarray]:
    # en: The diabetes table and 500 columns of noise, with rows and columns in random order.
    # zh: 糖尿病数据加上 500 列噪声，行和列的顺序都随机打乱。
    from sklearn.datasets import load_diabetes

    rng = np.random.default_rng(seed)
    real, y = load_diabetes(return_X_y=True)
    X = np.column_stack([real / real.std(axis=0), rng.normal(size=(len(y), 500))])
    rows = rng.permutation(len(y))
    return rng.permutation(X[rows], axis=1), y[rows]
