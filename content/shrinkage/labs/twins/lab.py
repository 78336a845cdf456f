"""The lasso chooses between near copies by chance, and a share of ridge makes them share."""

from functools import cache
from itertools import product

import numpy as np

from study.course.lab import Readout, Slider, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

CORRELATIONS = [0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99]
PENALTIES = [0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 2.5]
SLIDERS = [
    Slider("correlation", Phrase("Correlation", "相关系数"), CORRELATIONS, start=0),
    Slider("penalty", Phrase("Penalty λ", "惩罚强度 λ"), PENALTIES, start=0.2),
    Slider("share", Phrase("L1 share", "L1 比例"), evenly(0, 1, 0.1), start=1),
    Slider("sample", Phrase("Sample", "第几份数据"), evenly(1, 20, 1), start=1),
]
SAMPLES, SHOWN, ROWS, NOISE = 2000, 100, 100, 2


def draw(correlation: float) -> tuple[np.ndarray, np.ndarray]:
    """Every sample's centred features and targets, with the samples along the first axis."""
    drawn = np.random.default_rng(0).normal(size=(3, SAMPLES, ROWS))
    first, other, noise = drawn - drawn.mean(axis=-1, keepdims=True)
    second = correlation * first + np.sqrt(1 - correlation**2) * other
    return np.stack([first, second], axis=-1), first + second + NOISE * noise


@cache
def moments(correlation: float) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's covariances: among the features, and with the target."""
    X, y = draw(correlation)
    return X.transpose(0, 2, 1) @ X / ROWS, np.einsum("sij,si->sj", X, y) / ROWS


def slopes(S: np.ndarray, c: np.ndarray, penalty: float, share: float) -> np.ndarray:
    """The elastic net's exact slopes: solve for each pattern of signs, and keep the best."""
    l1, curvature = penalty * share, S + penalty * (1 - share) * np.eye(2)
    inverse = np.linalg.inv(curvature)
    alone = np.sign(c) * np.maximum(abs(c) - l1, 0) / np.einsum("sjj->sj", curvature)
    both = [
        np.einsum("sjl,sl->sj", inverse, c - l1 * np.array(signs))
        for signs in product([-1, 1], repeat=2)
    ]
    w = np.array([alone * [1, 0], alone * [0, 1], *both])
    objective = w * (np.einsum("sjl,psl->psj", curvature, w) / 2 - c) + l1 * abs(w)
    return np.asarray(w[objective.sum(axis=-1).argmin(axis=0), np.arange(len(c))])


def observe(correlation: float, penalty: float, share: float, sample: float) -> View:
    S, c = moments(correlation)
    w, i = slopes(S, c, penalty, share), int(sample) - 1
    path = np.vstack([slopes(S[[i]], c[[i]], each, share) for each in PENALTIES])
    kept = np.count_nonzero(w, axis=1)
    return View(
        plots=[
            Plot(
                tr("Fitted slopes w₂", "拟合出的斜率 w₂"),
                [
                    Series(tr("this sample", "这份数据"), w[[i], 0], w[[i], 1], "points", 2),
                    Series("", w[:SHOWN, 0], w[:SHOWN, 1], "points", 0),
                ],
                "w₁",
                x_range=(-0.5, 2.5),
                y_range=(-0.5, 2.5),
            ),
            Plot(
                tr("This sample's slopes", "这份数据的斜率"),
                [
                    Series("w₁", PENALTIES, path[:, 0]),
                    Series("w₂", PENALTIES, path[:, 1]),
                    Series("", [penalty, penalty], w[i], "points"),
                ],
                "λ",
                y_range=(-0.5, 2.5),
            ),
        ],
        readouts=[
            Readout(tr("Keeps just one", "只留一个"), float(np.mean(kept == 1)), ".0%"),
            Readout(tr("Keeps both", "两个都留"), float(np.mean(kept == 2)), ".0%"),
            Readout(tr("SD of w₁", "w₁ 的标准差"), float(w[:, 0].std()), ".2f"),
            Readout(tr("SD of w₁ + w₂", "w₁ + w₂ 的标准差"), float(w.sum(axis=1).std()), ".2f"),
            Readout(tr("This w₁", "这份数据的 w₁"), float(w[i, 0]), ".2f"),
            Readout(tr("This w₂", "这份数据的 w₂"), float(w[i, 1]), ".2f"),
        ],
    )
