import numpy as np


def pca(X: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The SVD of the centred rows gives the covariance's eigenvectors, without forming it."""
    _, singular, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    # A direction and its negative are equally good, so a convention picks one.
    components = np.array([v * np.sign(v[abs(v).argmax()]) for v in Vt[:k]])
    return components, singular[:k] ** 2 / (len(X) - 1)
