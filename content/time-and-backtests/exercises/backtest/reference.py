import numpy as np


def net_returns(weights: np.ndarray, returns: np.ndarray, cost: float) -> np.ndarray:
    """Each row of weights pays for the trade that set it, and earns the next row of returns."""
    held = weights[:-1]
    turnover = np.abs(np.diff(held, axis=0, prepend=0)).sum(axis=1)
    return np.asarray((held * returns[1:]).sum(axis=1) - cost * turnover)


def max_drawdown(net: np.ndarray) -> float:
    """The deepest fall below the highest wealth so far. The starting 1 can be that peak."""
    wealth = np.cumprod(np.append(1, 1 + net))
    return float(np.max(1 - wealth / np.maximum.accumulate(wealth)))


def sharpe(net: np.ndarray, periods: int) -> float:
    """Over a year, the mean grows with the periods, and the deviation with their square root."""
    return float(net.mean() / net.std(ddof=1) * np.sqrt(periods))
