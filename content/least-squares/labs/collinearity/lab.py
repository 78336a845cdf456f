"""Correlated features make the slopes uncertain, but not the predictions on similar rows."""

import numpy as np

from study.course.lab import Readout, Slider, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

CORRELATIONS = [*evenly(0, 0.9, 0.1), 0.95, 0.98, 0.99]
VIFS = [1 / (1 - rho**2) for rho in CORRELATIONS]
SLIDERS = [
    Slider("correlation", Phrase("Correlation", "相关系数"), CORRELATIONS, start=0),
    Slider("rows", Phrase("Rows", "样本数"), [20, 50, 100, 200, 500], start=50),
    Slider("noise", Phrase("Noise σ", "噪声 σ"), evenly(0.25, 2, 0.25), start=1),
    Slider("distance", Phrase("Probe distance", "探测点距离"), evenly(0, 3, 0.5), start=2),
]
TRUE_THETA = np.array([0, 1, 1])
REFITS = 100


def design(correlation: float, rows: int) -> np.ndarray:
    """Ones and two features that have exactly mean 0, variance 1 and this correlation."""
    drawn = np.random.default_rng(0).normal(size=(rows, 2))
    first, other = np.linalg.qr(drawn - drawn.mean(axis=0))[0].T * np.sqrt(rows)
    second = correlation * first + np.sqrt(1 - correlation**2) * other
    return np.column_stack([np.ones(rows), first, second])


def probe(distance: float) -> np.ndarray:
    """The row that lies this far from the cloud's centre, at right angles to x₁ = x₂."""
    return np.array([1, -distance / np.sqrt(2), distance / np.sqrt(2)])


def spread(Z: np.ndarray, noise: float, row: np.ndarray) -> float:
    """The standard deviation of row @ theta over fresh draws of the noise."""
    return float(noise * np.sqrt(row @ np.linalg.solve(Z.T @ Z, row)))


def errors(Z: np.ndarray, noise: float, distance: float) -> tuple[float, float]:
    """The root mean squared errors on new targets: at rows like those of Z, and at the probe."""
    mean_leverage = Z.shape[1] / len(Z)
    at_probe = np.hypot(noise, spread(Z, noise, probe(distance)))
    return float(noise * np.sqrt(1 + mean_leverage)), float(at_probe)


def observe(correlation: float, rows: float, noise: float, distance: float) -> View:
    Z = design(correlation, int(rows))
    targets = Z @ TRUE_THETA + noise * np.random.default_rng(1).normal(size=(REFITS, len(Z)))
    _, first, second = np.linalg.lstsq(Z, targets.T)[0]
    similar, at_probe = errors(Z, noise, distance)
    curves = np.transpose([errors(design(rho, len(Z)), noise, distance) for rho in CORRELATIONS])
    vif = 1 / (1 - correlation**2)
    _, *point = probe(distance)
    probe_label = tr("probe", "探测点")
    return View(
        plots=[
            Plot(
                tr("Fitted slopes θ₂", "拟合出的斜率 θ₂"),
                [
                    Series(tr("truth", "真值"), TRUE_THETA[1:2], TRUE_THETA[2:], "points", 2),
                    Series("", first, second, "points", 0),
                ],
                "θ₁",
                x_range=(-2, 4),
                y_range=(-2, 4),
            ),
            Plot(
                tr("Features x₂", "特征 x₂"),
                [
                    Series(probe_label, point[:1], point[1:], "points", 1),
                    Series("", Z[:, 1], Z[:, 2], "points", 0),
                ],
                "x₁",
                x_range=(-3, 3),
                y_range=(-3, 3),
            ),
            Plot(
                tr("Prediction error", "预测误差"),
                [
                    Series(tr("similar", "相似样本"), VIFS, curves[0]),
                    Series(probe_label, VIFS, curves[1]),
                    Series("", [vif, vif], [similar, at_probe], "points"),
                ],
                "VIF",
                y_range=(0, max(4, np.ceil(curves.max()))),
            ),
        ],
        readouts=[
            Readout("VIF", vif, ".1f"),
            Readout(tr("SD of θ₁", "θ₁ 的标准差"), spread(Z, noise, np.array([0, 1, 0])), ".2f"),
            Readout(
                tr("SD of θ₁ + θ₂", "θ₁ + θ₂ 的标准差"),
                spread(Z, noise, np.array([0, 1, 1])),
                ".2f",
            ),
            Readout(tr("Error, similar rows", "相似样本的误差"), similar, ".2f"),
            Readout(tr("Error, probe", "探测点的误差"), at_probe, ".2f"),
        ],
    )
