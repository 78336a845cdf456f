import numpy as np


def net_returns(weights: np.ndarray, returns: np.ndarray, cost: float) -> np.ndarray:
    # en: Both arrays are (T, assets). Return the T - 1 returns after costs.
    # zh: 两个数组的形状都是 (T, 资产数)。返回扣除成本后的 T - 1 个收益率。
    raise NotImplementedError


def max_drawdown(net: np.ndarray) -> float:
    # en: Return the deepest fall in wealth,
    # en: as a share of the peak before it.
    # zh: 返回净值最深的一次下跌占此前最高点的比例。
    raise NotImplementedError


def sharpe(net: np.ndarray, periods: int) -> float:
    # en: Return the yearly Sharpe ratio. A year has this many periods.
    # zh: 返回年化夏普比率。一年有 periods 期。
    raise NotImplementedError
