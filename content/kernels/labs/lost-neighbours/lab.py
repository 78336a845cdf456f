"""Features that say nothing about the label still count in a distance, and drown the rest."""

from functools import lru_cache
from math import erf

import numpy as np

from study.course.lab import Readout, Slider, View
from study.language import Phrase, tr
from study.plot import Plot, Series

NOISE = [0, 2, 5, 10, 20, 50, 100, 200]
SLIDERS = [
    Slider("noise", Phrase("Noise features", "噪声特征数"), NOISE, start=0),
    Slider("rows", Phrase("Rows", "样本数"), [50, 100, 200, 400, 800], start=200),
    Slider("k", Phrase("Neighbours k", "近邻数 k"), [1, 3, 5, 15, 45], start=5),
    Slider("unit", Phrase("Multiply x₁ by", "x₁ 乘以"), [0.01, 0.1, 1, 10, 100], start=1),
]
SHIFT = 0.8
# The best rule goes by the sign of x₁ + x₂, whose mean is √2 SHIFT standard deviations from 0.
BEST = (1 + erf(SHIFT)) / 2
REPEATS, NEW_ROWS, MOST_NEIGHBOURS = 12, 200, 45


def draw(rng: np.random.Generator, rows: int, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """Two classes of equal size, which differ only in the first two features."""
    y = np.arange(rows) % 2
    X = rng.normal(size=(rows, 2 + NOISE[-1]))
    X[:, :2] += SHIFT * (2 * y[:, None] - 1)
    X[:, 0] *= unit
    return X, y


def samples(repeat: int, rows: int, unit: float) -> tuple[np.ndarray, ...]:
    """New rows and their labels, then training rows and theirs."""
    rng = np.random.default_rng(repeat)
    return *draw(rng, NEW_ROWS, unit), *draw(rng, rows, unit)


@lru_cache(maxsize=32)
def trials(rows: int, unit: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each amount of noise: the accuracy by k, nearest over mean distance, and an example.

    The example is one new row's distances to all the training rows.
    """
    accuracy = np.zeros((len(NOISE), MOST_NEIGHBOURS))
    ratio, example = np.zeros(len(NOISE)), np.zeros((len(NOISE), rows))
    for repeat in range(REPEATS):
        X_new, y_new, X, y = samples(repeat, rows, unit)
        for level, noise in enumerate(NOISE):
            A, B = X_new[:, : 2 + noise], X[:, : 2 + noise]
            squares = (A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T
            D = np.sqrt(np.maximum(squares, 0))
            votes = y[np.argsort(D)[:, :MOST_NEIGHBOURS]].cumsum(axis=1)
            says_one = 2 * votes > np.arange(1, MOST_NEIGHBOURS + 1)
            accuracy[level] += (says_one == y_new[:, None]).mean(axis=0) / REPEATS
            ratio[level] += (D.min(axis=1) / D.mean(axis=1)).mean() / REPEATS
            example[level] = D[0]
    return accuracy, ratio, example


def observe(noise: float, rows: float, k: float, unit: float) -> View:
    accuracy, ratio, example = trials(int(rows), unit)
    level, curve = NOISE.index(int(noise)), 100 * accuracy[:, int(k) - 1]
    relative = np.sort(example[level]) / example[level].mean()
    return View(
        plots=[
            Plot(
                tr("Accuracy, %", "准确率（%）"),
                [
                    Series("", [noise], [curve[level]], "points", 1),
                    Series(tr("neighbours", "近邻"), NOISE, curve, colour=0),
                    Series(tr("best", "上限"), [0, NOISE[-1]], [100 * BEST] * 2, "guide"),
                ],
                tr("noise features", "噪声特征数"),
                y_range=(50, 90),
            ),
            Plot(
                tr("Distance / mean", "距离 / 平均距离"),
                [Series("", np.arange(1, len(relative) + 1), relative)],
                tr("rows, nearest first", "样本，由近到远"),
                y_range=(0, 3),
            ),
        ],
        readouts=[
            Readout(tr("Accuracy", "准确率"), curve[level] / 100, ".0%"),
            Readout(tr("Best possible", "准确率上限"), BEST, ".0%"),
            Readout(tr("Nearest / mean distance", "最近距离 / 平均距离"), ratio[level], ".2f"),
        ],
    )
