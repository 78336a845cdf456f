"""Naive Bayes counts each copy of a feature as news: it grows surer, and ranks no better."""

import math

import numpy as np

from study.course.lab import Readout, Slider, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

COPIES = list(range(1, 11))
SLIDERS = [
    Slider("copies", Phrase("Copies", "副本数"), COPIES, start=1),
    Slider("correlation", Phrase("Correlation", "相关系数"), evenly(0, 1, 0.1), start=1),
    Slider("prior", Phrase("Prior of class 1", "类别 1 的先验"), evenly(0.1, 0.9, 0.1), start=0.5),
    Slider("lda", Phrase("Use LDA", "改用 LDA"), [0, 1], start=0),
]
READINGS = np.linspace(-3, 3, 121)
# A fine grid, in standard deviations, for averages over a normal distribution.
GRID = np.linspace(-8, 8, 801)
MASS = np.exp(-(GRID**2) / 2) / np.exp(-(GRID**2) / 2).sum()


def sigmoid(z: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.exp(-np.logaddexp(0, -z)))


def worth(copies: float, correlation: float) -> float:
    """How many independent copies these are worth, which is 1 over their mean's variance.

    The class means are -1/2 and 1/2, so it is also the true log odds' slope in the copies' mean.
    """
    return copies / (1 + (copies - 1) * correlation)


def log_loss(slope: float, true_slope: float, prior: float) -> float:
    """The expected log loss of a model with this slope in the copies' mean."""
    offset, evidence = math.log(prior / (1 - prior)), slope * (0.5 + GRID / math.sqrt(true_slope))
    positives, negatives = np.logaddexp(0, -offset - evidence), np.logaddexp(0, offset - evidence)
    return float(MASS @ (prior * positives + (1 - prior) * negatives))


def observe(copies: float, correlation: float, prior: float, lda: float) -> View:
    def slope_with(count: float) -> float:
        return worth(count, correlation) if lda else count

    offset = math.log(prior / (1 - prior))
    slope, true_slope = slope_with(copies), worth(copies, correlation)
    said, true = sigmoid(offset + slope * READINGS), sigmoid(offset + true_slope * READINGS)
    at_row, loss = float(sigmoid(offset + slope)), log_loss(slope, true_slope, prior)
    worths = [worth(count, correlation) for count in COPIES]
    losses = [log_loss(slope_with(count), worth(count, correlation), prior) for count in COPIES]
    model, truth = "LDA" if lda else tr("naive", "朴素"), tr("truth", "真值")
    return View(
        plots=[
            Plot(
                tr("Probability of class 1", "类别 1 的概率"),
                [
                    Series("", [1], [at_row], "points", 2),
                    Series(model, READINGS, said, colour=0),
                    Series(truth, READINGS, true, colour=1),
                ],
                tr("mean of the copies", "各副本的均值"),
                y_range=(0, 1),
            ),
            Plot(
                tr("True probability", "真实概率"),
                [Series(model, said, true, colour=0), Series("", [0, 1], [0, 1], "guide")],
                tr("model's probability", "模型给出的概率"),
                x_range=(0, 1),
                y_range=(0, 1),
            ),
            Plot(
                tr("Log loss", "对数损失"),
                [
                    Series("", [copies], [loss], "points", 2),
                    Series(model, COPIES, losses, colour=0),
                    Series(truth, COPIES, [log_loss(w, w, prior) for w in worths], colour=1),
                ],
                tr("copies", "副本数"),
                y_range=(0, 2.5),
            ),
        ],
        readouts=[
            Readout(tr("Model's probability", "模型给出的概率"), at_row, ".3f"),
            Readout(tr("True probability", "真实概率"), float(sigmoid(offset + true_slope)), ".3f"),
            Readout("AUC", (1 + math.erf(math.sqrt(true_slope) / 2)) / 2, ".3f"),
            Readout(tr("Log loss", "对数损失"), loss, ".2f"),
            Readout(tr("Copies' real worth", "相当于几份独立证据"), true_slope, ".1f"),
        ],
    )
