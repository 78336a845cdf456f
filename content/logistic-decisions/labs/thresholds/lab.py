"""A class weight, a threshold and a calibration map each change a different thing."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from study.course.lab import Readout, Slider, Table, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

Vector = NDArray[np.float64]

WEIGHTS = [0.125, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8]
STRETCHES = [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3]
SLIDERS = [
    Slider("threshold", Phrase("Threshold", "阈值"), evenly(0.05, 0.95, 0.05), start=0.5),
    Slider("weight", Phrase("Weight w₁", "权重 w₁"), WEIGHTS, start=1),
    Slider("stretch", Phrase("Calibration a", "校准 a"), STRETCHES, start=1),
    Slider("shift", Phrase("Calibration b", "校准 b"), evenly(-2.4, 2.4, 0.2), start=0),
]
ROWS = 4000
BINS = 10


def sigmoid(z: Vector) -> Vector:
    return np.asarray(1 / (1 + np.exp(-z)))


def sample(seed: int) -> tuple[Vector, Vector]:
    """A design matrix with one feature, and labels whose log odds are truly linear in it."""
    random = np.random.RandomState(seed)  # Its stream is the same in every NumPy release.
    x = random.standard_normal(ROWS)
    y = random.random_sample(ROWS) < sigmoid(1.6 * x - 1.5)
    return np.column_stack([np.ones(ROWS), x]), y.astype(np.float64)


TRAINING, DEVELOPMENT = sample(1), sample(2)


@cache
def fit(weight: float) -> Vector:
    """Theta, by Newton's method, with each positive training row counted `weight` times."""
    design, y = TRAINING
    weights = np.where(y == 1, weight, 1.0)
    theta = np.zeros(2)
    for _ in range(12):
        p = sigmoid(design @ theta)
        hessian = design.T * (weights * p * (1 - p)) @ design
        theta -= np.linalg.solve(hessian, design.T @ (weights * (p - y)))
    return theta


def observe(threshold: float, weight: float, stretch: float, shift: float) -> View:
    design, y = DEVELOPMENT
    z = stretch * (design @ fit(weight)) + shift
    order = np.argsort(-z)  # The feature is continuous, so no scores are tied.
    z, y = z[order], y[order]
    p = sigmoid(z)

    # Entry k of each describes the rule that calls the top k rows positive.
    hits = np.concatenate([[0], np.cumsum(y)])
    false_alarms = np.arange(ROWS + 1) - hits
    positives, negatives = hits[-1], false_alarms[-1]
    recall, false_rate = hits / positives, false_alarms / negatives
    precision = np.concatenate([[np.nan], hits[1:] / np.arange(1, ROWS + 1)])
    k = int(np.sum(p >= threshold))

    log_loss = float(np.mean(np.logaddexp(0, z) - y * z))
    base_rate = float(y.mean())
    recall_label = tr("Recall", "召回率")
    return View(
        plots=[
            ranking("ROC", tr("FPR", "假正例率"), false_rate, recall, k, chance=[0, 1]),
            ranking(tr("Precision", "精确率"), recall_label, recall, precision, k, [base_rate] * 2),
            reliability(p, y),
        ],
        readouts=[
            Readout("ROC-AUC", np.trapezoid(recall, false_rate), ".4f"),
            Readout(tr("Average precision", "平均精确率 AP"), precision[1:][y == 1].mean(), ".4f"),
            Readout(tr("Log loss", "对数损失"), log_loss, ".4f"),
            Readout(tr("Mean p", "平均预测概率"), p.mean()),
            Readout(tr("Share of positives", "正例比例"), base_rate),
            Readout(tr("Precision", "精确率"), precision[k] if k else None),
            Readout(recall_label, recall[k]),
        ],
        table=Table(
            tr("Confusion", "混淆矩阵"),
            [tr("said 1", "判为 1"), tr("said 0", "判为 0")],
            [
                [tr(f"truly {label}", f"实为 {label}"), f"{said:.0f}", f"{total - said:.0f}"]
                for label, said, total in ((1, hits[k], positives), (0, false_alarms[k], negatives))
            ],
        ),
    )


def ranking(title: str, x_label: str, x: Vector, y: Vector, k: int, chance: list[float]) -> Plot:
    """A curve over all thresholds, with a point at the present one."""
    series = [
        Series("", x[::20].tolist(), y[::20].tolist()),
        Series("", [x[k]], [y[k]], "points"),
        Series("", [0, 1], chance, "guide"),
    ]
    return Plot(title, series, x_label, (0, 1), (0, 1))


def reliability(ranked_p: Vector, ranked_y: Vector) -> Plot:
    """The share of positives against the mean probability, in bins of equal size."""
    promised, seen = (values.reshape(BINS, -1).mean(axis=1) for values in (ranked_p, ranked_y))
    series = [
        Series("", promised.tolist(), seen.tolist(), colour=2),
        Series("", [0, 1], [0, 1], "guide"),
    ]
    return Plot(tr("Reliability", "可靠性曲线"), series, "p", (0, 1), (0, 1))
