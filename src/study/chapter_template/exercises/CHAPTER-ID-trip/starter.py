import numpy as np


def average_speed(distances: np.ndarray, times: np.ndarray) -> float:
    raise NotImplementedError
