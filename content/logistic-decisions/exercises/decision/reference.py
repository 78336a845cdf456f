import numpy as np


def expected_return(
    p: float | np.ndarray, gain: float, loss: float, cost: float
) -> float | np.ndarray:
    """Each outcome weighted by its probability, less the cost, which is certain."""
    return p * gain - (1 - p) * loss - cost


def break_even(gain: float, loss: float, cost: float) -> float:
    """The return starts at -(loss + cost) for p = 0, and climbs with slope gain + loss."""
    return (loss + cost) / (gain + loss)
