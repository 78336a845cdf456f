import numpy as np

from study.grading.sharing import borrow


def research(
    features: np.ndarray,
    returns: np.ndarray,
    cost: float,
) -> tuple[np.ndarray, float, float]:
    # en: Return weights, effect and se.
    # zh: 返回 weights、effect 和 se。
    raise NotImplementedError


simulate = borrow(__file__, "market.py").simulate

# en: Running this file tries your function with no signal, then with one.
# en: Grading skips this part.
# zh: 运行本文件，会在没有信号和有信号的面板上试用你的函数。
# zh: 批改时不运行这一段。
if __name__ == "__main__":
    for premiums in [0, 0, 0, 0], [0, -0.0015, 0, 0]:
        features, returns = simulate(seed=0, premiums=np.array(premiums))
        print("premiums:", premiums, " features:", features.shape, " returns:", returns.shape)
        weights, effect, se = research(features, returns, cost=0.001)
        print(f"effect: {effect:.6f}  se: {se:.6f}  effect > 2 * se: {effect > 2 * se}")
