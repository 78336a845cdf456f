"""Long boosting makes the probabilities worse than a coin's, while the ranking survives."""

from functools import lru_cache

import numpy as np

from study.course.lab import Readout, Slider, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

ROUNDS = [1, 2, 5, 10, 20, 50, 100, 200, 500]
SLIDERS = [
    Slider("rounds", Phrase("Rounds", "轮数"), ROUNDS, start=20),
    Slider("rate", Phrase("Learning rate", "学习率"), [0.01, 0.03, 0.1, 0.3], start=0.1),
    Slider("depth", Phrase("Depth", "深度"), [1, 2, 3, 4], start=3),
    Slider("noise", Phrase("Labels flipped", "标签翻转比例"), evenly(0, 0.4, 0.1), start=0.2),
]
ROWS, LEVELS = 300, 32
# Every row that can occur, all equally likely. So the scores on new rows are exact.
GRID = np.indices((LEVELS, LEVELS)).reshape(2, -1)


def sample(noise: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The training rows' places in the grid, their labels, and the whole grid's chances of a 1."""
    rng = np.random.default_rng(0)
    clean = 1 / (1 + np.exp(-(GRID.sum(axis=0) - LEVELS + 1) / 3))
    truth = noise + (1 - 2 * noise) * clean
    rows = rng.integers(LEVELS**2, size=ROWS)
    return rows, (rng.random(ROWS) < truth[rows]).astype(float), truth


def leaves(rows: np.ndarray, residuals: np.ndarray, depth: int) -> np.ndarray:
    """Each grid point's leaf in a tree fitted to the residuals, grown a whole level at a time."""
    node = np.zeros(LEVELS**2, dtype=int)
    bins, twice = GRID[:, rows] + [[0], [LEVELS]], np.tile(residuals, 2)
    for level in range(depth):
        index, size = (node[rows] * 2 * LEVELS + bins).ravel(), 2**level * 2 * LEVELS
        counts = np.bincount(index, None, size).reshape(-1, 2, LEVELS).cumsum(axis=2)
        sums = np.bincount(index, twice, size).reshape(-1, 2, LEVELS).cumsum(axis=2)
        right = counts[..., -1:] - counts
        scores = sums**2 / np.maximum(counts, 1)
        scores += (sums[..., -1:] - sums) ** 2 / np.maximum(right, 1)
        feature, cut = np.divmod(scores.reshape(2**level, -1).argmax(axis=1), LEVELS)
        node = 2 * node + (np.where(feature[node], GRID[1], GRID[0]) > cut[node])
    return node


@lru_cache(maxsize=32)
def boosted(rate: float, depth: int, noise: float) -> np.ndarray:
    """The whole grid's logits after each number of rounds in ROUNDS."""
    rows, y, _ = sample(noise)
    z = np.full((ROUNDS[-1] + 1, LEVELS**2), np.log(y.mean() / (1 - y.mean())))
    for done in range(ROUNDS[-1]):
        p = (1 + np.tanh(z[done, rows] / 2)) / 2
        leaf = leaves(rows, y - p, depth)
        pull, curvature = (np.bincount(leaf[rows], each, 2**depth) for each in (y - p, p - p * p))
        z[done + 1] = z[done] + rate * (pull / np.maximum(curvature, 1e-12))[leaf]
    return z[ROUNDS]


def log_loss(z: np.ndarray, chance: np.ndarray) -> np.ndarray:
    return np.asarray(np.mean(np.logaddexp(0, z) - chance * z, axis=-1))


def auc(z: np.ndarray, chance: np.ndarray) -> float:
    """The chance that a new 1 outscores a new 0, with a tie counted as half."""
    _, rank = np.unique(z, return_inverse=True)
    ones, zeros = np.bincount(rank, chance), np.bincount(rank, 1 - chance)
    return float(ones @ (zeros.cumsum() - zeros / 2) / (ones.sum() * zeros.sum()))


def observe(rounds: float, rate: float, depth: float, noise: float) -> View:
    rows, y, truth = sample(noise)
    z, now = boosted(rate, int(depth), noise), ROUNDS.index(int(rounds))
    training, new = log_loss(z[:, rows], y), log_loss(z, truth)
    aucs = [auc(each, truth) for each in z]
    axis, coin = tr("rounds", "轮数"), float(np.log(2))
    return View(
        plots=[
            Plot(
                tr("Log loss", "对数损失"),
                [
                    Series("", [rounds, rounds], [training[now], new[now]], "points", 2),
                    Series(tr("new", "新样本"), ROUNDS, new, colour=0),
                    Series(tr("training", "训练集"), ROUNDS, training, colour=1),
                    Series(tr("coin", "抛硬币"), [1, ROUNDS[-1]], [coin, coin], "guide"),
                ],
                axis,
                y_range=(0, max(1.5, np.ceil(new.max() * 2) / 2)),
                log_x=True,
            ),
            Plot(
                tr("AUC on new rows", "新样本上的 AUC"),
                [
                    Series("", [rounds], [aucs[now]], "points", 2),
                    Series("", ROUNDS, aucs, colour=0),
                ],
                axis,
                y_range=(0.5, 1),
                log_x=True,
            ),
        ],
        readouts=[
            Readout(tr("Loss, training", "训练集的损失"), float(training[now]), ".2f"),
            Readout(tr("Loss, new rows", "新样本的损失"), float(new[now]), ".2f"),
            Readout(tr("Loss, coin", "抛硬币的损失"), coin, ".2f"),
            Readout(tr("AUC, new rows", "新样本的 AUC"), aucs[now], ".2f"),
        ],
    )
