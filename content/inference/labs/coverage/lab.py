"""When a day's rows move together, the usual interval misses far more often than it says."""

from functools import lru_cache

import numpy as np

from study.course.lab import Readout, Slider, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

STOCKS = [5, 10, 20, 50, 100, 200, 500]
# For each number of days, the 95% multiplier of Student's t with one degree of freedom fewer.
MULTIPLIERS = {5: 2.776, 10: 2.262, 20: 2.093, 40: 2.023, 80: 1.990}
SLIDERS = [
    Slider("stocks", Phrase("Stocks", "股票数"), STOCKS, start=50),
    Slider("days", Phrase("Days", "天数"), list(MULTIPLIERS), start=40),
    Slider("feature", Phrase("Feature's ρ", "特征的 ρ"), evenly(0, 0.9, 0.1), start=0.3),
    Slider("error", Phrase("Error term's ρ", "误差项的 ρ"), evenly(0, 0.9, 0.1), start=0),
]
STUDIES, SHOWN = 4000, 12


@lru_cache(maxsize=1)
def daily_draws(days: int) -> np.ndarray:
    return np.random.default_rng(0).normal(size=(3, STUDIES, days))


@lru_cache(maxsize=len(STOCKS))
def scatter(stocks: int, days: int) -> tuple[np.ndarray, np.ndarray]:
    """Sums of squares about each day's mean: the feature's, and in all what it leaves of y's."""
    rng = np.random.default_rng(1)
    return rng.chisquare(stocks - 1, (STUDIES, days)), rng.chisquare((stocks - 2) * days, STUDIES)


def studies(stocks: int, days: int, feature: float, error: float) -> np.ndarray:
    """Each study's slope, usual standard error and clustered one. The true slope is 0.

    A fit needs only each day's means and sums of products. With normal data these can be drawn
    directly, so 500 stocks cost no more than 5.
    """
    x, y, shared = daily_draws(days)
    squares, unexplained = scatter(stocks, days)
    x = (x - x.mean(axis=1, keepdims=True)) * np.sqrt(stocks * feature + 1 - feature)
    y = (y - y.mean(axis=1, keepdims=True)) * np.sqrt(stocks * error + 1 - error)
    xx = x**2 + (1 - feature) * squares
    xy = x * y + np.sqrt((1 - feature) * (1 - error) * squares) * shared
    yy = np.sum(y**2 + (1 - error) * shared**2, axis=1) + (1 - error) * unexplained
    n, spread = stocks * days, xx.sum(axis=1)
    slope = xy.sum(axis=1) / spread
    usual = (yy / spread - slope**2) / (n - 2)
    pushes = xy - slope[:, None] * xx
    clustered = np.sum(pushes**2, axis=1) / spread**2 * days / (days - 1) * (n - 1) / (n - 2)
    return np.array([slope, np.sqrt(usual), np.sqrt(clustered)])


def intervals(title: str, slopes: np.ndarray, reaches: np.ndarray, limit: float) -> Plot:
    lines = [
        Series("", [i, i], [slope - reach, slope + reach], "line", int(abs(slope) > reach))
        for i, (slope, reach) in enumerate(zip(slopes[:SHOWN], reaches[:SHOWN], strict=True), 1)
    ]
    truth = Series("", [0, SHOWN + 1], [0, 0], "guide")
    label = tr("study no.", "第几次研究")
    return Plot(title, [*lines, truth], label, x_range=(0, SHOWN + 1), y_range=(-limit, limit))


def observe(stocks: float, days: float, feature: float, error: float) -> View:
    runs = np.array([studies(count, int(days), feature, error) for count in STOCKS])
    reaches = runs[:, 1:] * [[1.96], [MULTIPLIERS[int(days)]]]
    coverage = 100 * np.mean(abs(runs[:, :1]) <= reaches, axis=2)
    at = STOCKS.index(int(stocks))
    slopes, usual, clustered = runs[at]
    limit = float(np.ceil(45 * slopes.std()) / 10)
    return View(
        plots=[
            intervals(tr("Usual intervals", "普通区间"), slopes, reaches[at, 0], limit),
            intervals(tr("Clustered by day", "按天聚类的区间"), slopes, reaches[at, 1], limit),
            Plot(
                tr("Coverage, %", "覆盖率（%）"),
                [
                    Series(tr("usual", "普通"), STOCKS, coverage[:, 0], "line", 2),
                    Series(tr("clustered", "聚类"), STOCKS, coverage[:, 1], "line", 3),
                    Series("", [stocks, stocks], [0, 100], "guide"),
                ],
                tr("stocks", "股票数"),
                y_range=(0, 100),
                log_x=True,
            ),
        ],
        readouts=[
            Readout(tr("Usual covers, %", "普通覆盖率（%）"), coverage[at, 0], ".0f"),
            Readout(tr("Clustered covers, %", "聚类覆盖率（%）"), coverage[at, 1], ".0f"),
            Readout(tr("SD of the slope", "斜率的标准差"), slopes.std(), ".3f"),
            Readout(tr("Mean usual SE", "普通标准误均值"), usual.mean(), ".3f"),
            Readout(tr("Mean clustered SE", "聚类标准误均值"), clustered.mean(), ".3f"),
        ],
    )
