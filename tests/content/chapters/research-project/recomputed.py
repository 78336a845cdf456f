"""The answers and figures of the research project."""

import numpy as np
from scipy import stats

from ...course import plain


def net(old, new, cost, gain):
    """The cash after trading, and the holding after it has grown, less the capital of 100."""
    cash = 100 * (1 - new) - cost * abs(new - old)
    return cash + 100 * new * (1 + gain / 100) - 100


CALCULATIONS = {
    "research-net": net,
    "research-error": lambda s, days, stocks: stats.sem(s * stats.zscore(np.arange(days), ddof=1)),
}

GROSS, NET = net(0.2, 0.5, 0, 1) / 100, net(0.2, 0.5, 0.1, 1) / 100
FIGURES = {"research-ledger": lambda: [plain(0.2, 0.5, 0.001, 0.01, GROSS, GROSS - NET, NET)]}

TERMS = [("look-ahead", "前视偏差"), ("net return", "净收益"), ("Sharpe ratio", "夏普比率")]
