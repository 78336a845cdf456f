import numpy as np


def simulate(seed: int, premiums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    # en: premiums[j] is what one unit of feature j adds to the next day's expected return.
    # zh: premiums[j] 是特征 j 每高一个单位，次日期望收益率的增量。
    rng = np.random.default_rng(seed)
    days, stocks, k = 1000, 50, len(premiums)
    features = rng.normal(size=(days, stocks, k))
    for t in range(1, days):
        features[t] = 0.98 * features[t - 1] + np.sqrt(1 - 0.98**2) * features[t]
    # en: Common shocks: one moves all stocks, and one for each feature moves those alike in it.
    # zh: 共同冲击：一种作用于所有股票；每个特征另有一种，使该特征相近的股票同涨同跌。
    returns = rng.normal(0, 0.01, (days, 1)) + rng.normal(0, 0.01, (days, stocks))
    payoffs = premiums + rng.normal(0, 0.005, (days - 1, k))
    returns[1:] += np.einsum("tsk,tk->ts", features[:-1], payoffs)
    return features, returns
