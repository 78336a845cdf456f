"""A forest gives most of its impurity importance to a feature that is pure noise."""

from functools import lru_cache

import numpy as np

from study.course.lab import Readout, Slider, View
from study.grading.sharing import borrow
from study.language import Phrase, tr
from study.plot import Plot, Series

best_split = borrow(__file__, "../../exercises/best-split/reference.py").best_split

SLIDERS = [
    Slider("leaf", Phrase("Least leaf size", "叶子最少样本数"), [1, 2, 5, 10, 20, 40], start=1),
    Slider("levels", Phrase("Values of x₂", "x₂ 的取值个数"), [2, 5, 10, 50, 1000], start=1000),
    Slider("trees", Phrase("Trees", "树的棵数"), [1, 2, 5, 10, 20, 40], start=20),
]
ROWS, HELD_OUT_ROWS = 200, 20_000
# Shuffles are repeated until they have covered this many rows.
SHUFFLED_ROWS = 100_000
DEPTHS = np.arange(31)


def sample(rows: int, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Both features are whole numbers. At each x₁, the noise has exactly mean 0 and variance 1."""
    rng = np.random.default_rng(rows)
    noise = rng.normal(size=(2, rows // 2))
    noise = (noise - noise.mean(axis=1, keepdims=True)) / noise.std(axis=1, keepdims=True)
    useful, useless = np.repeat([0, 1], rows // 2), (levels * rng.random(rows)).astype(int)
    return np.column_stack([useful, useless]), useful + noise.ravel()


def bag(number: int) -> np.ndarray:
    return np.random.default_rng(number).integers(ROWS, size=ROWS)


@lru_cache(maxsize=400)
def tree(number: int, leaf: int, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """Its prediction at every (x₁, x₂), and the gain of each feature's splits up to each depth."""
    fit, gains = np.zeros((2, levels)), np.zeros((2, len(DEPTHS)))

    def grow(X: np.ndarray, y: np.ndarray, cells: np.ndarray, depth: int) -> None:
        feature, threshold = best_split(X, y, leaf)
        if feature < 0:
            fit[tuple(cells.T)] = y.mean()
            return
        left, below = X[:, feature] <= threshold, cells[:, feature] <= threshold
        for rows, part in (left, below), (~left, ~below):
            gain = rows.sum() * (y[rows].mean() - y.mean()) ** 2
            gains[feature, min(depth, DEPTHS[-1]) :] += gain
            grow(X[rows], y[rows], cells[part], depth + 1)

    X, y = sample(ROWS, levels)
    grow(X[bag(number)], y[bag(number)], np.argwhere(fit == 0), 1)
    return fit, gains


def rises(fit: np.ndarray, X: np.ndarray, y: np.ndarray) -> list[float]:
    """How far the mean squared error rises when x₁ is shuffled, and when x₂ is."""
    orders = np.random.default_rng(0).random((SHUFFLED_ROWS // len(y), len(y))).argsort()
    first, second = X.T
    shuffled = fit[first[orders], second], fit[first, second[orders]]
    return [float(np.mean((y - pred) ** 2 - (y - fit[first, second]) ** 2)) for pred in shuffled]


def observe(leaf: float, levels: float, trees: float) -> View:
    forest = [tree(number, int(leaf), int(levels)) for number in range(int(trees))]
    fit, gains = (np.mean(part, axis=0) for part in zip(*forest, strict=True))
    shares = gains / gains[:, -1].sum()
    X, y = sample(HELD_OUT_ROWS, int(levels))
    training, held_out = rises(fit, *sample(ROWS, int(levels))), rises(fit, X, y)
    shown = np.unique(np.linspace(0, levels - 1, 50).astype(int))
    return View(
        plots=[
            Plot(
                tr("Share of gain so far", "累计增益的占比"),
                [Series("x₁", DEPTHS, shares[0]), Series("x₂", DEPTHS, shares[1])],
                tr("depth", "深度"),
                y_range=(0, 1),
            ),
            Plot(
                tr("Prediction at x₁ = 1", "x₁ = 1 时的预测"),
                [
                    Series(tr("forest", "森林"), shown, fit[1, shown], colour=2),
                    Series(tr("truth", "真值"), [0, levels - 1], [1, 1], "guide"),
                ],
                "x₂",
                y_range=(-2, 4),
            ),
        ],
        readouts=[
            Readout(tr("x₂'s share of gain", "x₂ 的增益占比"), shares[1, -1], ".0%"),
            Readout(tr("Held-out error", "留出误差"), np.mean((y - fit[tuple(X.T)]) ** 2), ".2f"),
            Readout(tr("x₁ rise, training", "打乱 x₁（训练）"), training[0], ".2f"),
            Readout(tr("x₂ rise, training", "打乱 x₂（训练）"), training[1], ".2f"),
            Readout(tr("x₁ rise, held out", "打乱 x₁（留出）"), held_out[0], ".2f"),
            Readout(tr("x₂ rise, held out", "打乱 x₂（留出）"), held_out[1], ".2f"),
        ],
    )
