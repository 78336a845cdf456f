import numpy as np

WARM_UP = 100


def research(
    features: np.ndarray, returns: np.ndarray, cost: float
) -> tuple[np.ndarray, float, float]:
    # en: One portfolio for each feature: long the stocks above the day's mean, short the rest.
    # zh: 每个特征对应一个组合：高于当日均值的做多，其余做空。
    portfolios = features - features.mean(axis=1, keepdims=True)
    portfolios /= np.abs(portfolios).sum(axis=1, keepdims=True)
    # en: Row t is known only on day t + 1, so day t may use payoffs[:t].
    # zh: 第 t 行要到第 t + 1 天才知道，所以第 t 天只能用 payoffs[:t]。
    payoffs = np.einsum("tsk,ts->tk", portfolios[:-1], returns[1:])

    weights = np.zeros(returns.shape)
    for t in range(WARM_UP, len(returns), 20):
        past = payoffs[:t]
        evidence = past.mean(axis=0) / past.std(axis=0, ddof=1) * np.sqrt(t)
        stance = np.sign(evidence) * (np.abs(evidence) > 2)
        weights[t : t + 20] = portfolios[t : t + 20] @ stance

    turnover = np.abs(np.diff(weights, axis=0, prepend=0)).sum(axis=1)
    net = (weights[:-1] * returns[1:]).sum(axis=1) - cost * turnover[:-1]
    # en: One number a day, since the stocks of a day share its shocks.
    # zh: 每天只算一个观测，因为同一天的股票受到共同冲击。
    return weights, net.mean(), net.std(ddof=1) / np.sqrt(len(net))
