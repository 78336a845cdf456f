import numpy as np


def reliability(y: np.ndarray, p: np.ndarray, bins: int) -> tuple[np.ndarray, np.ndarray]:
    """What happened and what was promised, in each bin that holds a row."""
    # A row's bin is the number of inner edges strictly below it, so 0 and 1 need no special care.
    bin_of = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], p)
    members = [bin_of == each for each in np.unique(bin_of)]
    observed = np.array([y[rows].mean() for rows in members])
    predicted = np.array([p[rows].mean() for rows in members])
    return observed, predicted


def isotonic(score: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Going up the scores, each row starts a block, which absorbs any higher block before it."""
    order = np.argsort(score)
    totals: list[float] = []
    counts: list[int] = []
    for total in y[order]:
        count = 1
        while totals and totals[-1] / counts[-1] > total / count:
            total, count = total + totals.pop(), count + counts.pop()
        totals.append(total)
        counts.append(count)
    fitted = np.empty(len(y))
    fitted[order] = np.repeat(np.divide(totals, counts), counts)
    return fitted
