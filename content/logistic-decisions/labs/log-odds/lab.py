"""One more unit of x multiplies the odds by a fixed number, but adds no fixed probability."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from study.course.lab import Readout, Slider, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

SLIDERS = [
    Slider("x", Phrase("Start at x", "起点 x"), evenly(-4, 3, 0.25), start=0),
    Slider("intercept", Phrase("Intercept", "截距"), evenly(-4, 4, 0.25), start=0),
    Slider("slope", Phrase("Slope", "斜率"), evenly(-2, 2, 0.25), start=1),
]
GRID = np.linspace(-4, 4, 161)


def observe(x: float, intercept: float, slope: float) -> View:
    def log_odds(at: ArrayLike) -> NDArray[np.float64]:
        return intercept + slope * np.asarray(at, dtype=np.float64)

    def probability(at: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(1 / (1 + np.exp(-log_odds(at))))

    def odds(at: ArrayLike) -> NDArray[np.float64]:
        return probability(at) / (1 - probability(at))

    ends = [x, x + 1]
    (p, next_p), (start_odds, next_odds) = probability(ends), odds(ends)
    ratio = next_odds / start_odds
    gains = probability(GRID + 1) - probability(GRID)
    ratios = odds(GRID + 1) / odds(GRID)
    gain_range = (-0.5, 0) if slope < 0 else (0, 0.5)
    ratio_label = tr("Odds ratio", "几率比")
    return View(
        plots=[
            curve(tr("Probability", "概率"), probability(GRID), ends, [p, next_p], (0, 1)),
            curve(tr("Difference", "概率差"), gains, [x], [next_p - p], gain_range),
            curve(ratio_label, ratios, [x], [ratio], (0, 8)),
            curve(tr("Log odds", "对数几率"), log_odds(GRID), ends, log_odds(ends), (-8, 8)),
        ],
        readouts=[
            Readout(tr("p at x", "x 处的概率"), p, ".4f"),
            Readout(tr("p at x + 1", "x + 1 处的概率"), next_p, ".4f"),
            Readout(tr("Difference in p", "概率差"), next_p - p, "+.4f"),
            Readout(tr("Odds at x", "x 处的几率"), start_odds, ".4g"),
            Readout(tr("Odds at x + 1", "x + 1 处的几率"), next_odds, ".4g"),
            Readout(ratio_label, ratio),
        ],
        remark=tr(
            f"From x = {x:g} to {x + 1:g}, p changes by {next_p - p:+.3f} "
            f"and the odds are multiplied by exp({slope:g}) = {ratio:.3f}.",
            f"x 从 {x:g} 到 {x + 1:g}，概率变化 {next_p - p:+.3f}，"
            f"几率乘以 exp({slope:g}) = {ratio:.3f}。",
        ),
    )


def curve(
    title: str,
    heights: NDArray[np.float64],
    marked_x: list[float],
    marked_y: ArrayLike,
    y_range: tuple[float, float],
) -> Plot:
    line = Series("", GRID.tolist(), heights.tolist())
    marks = Series("", marked_x, np.asarray(marked_y).tolist(), "points")
    return Plot(title, [line, marks], "x", y_range=y_range)
