"""Noise spreads a sample's eigenvalues, and a portfolio that believes them understates its risk."""

import numpy as np

from study.course.lab import Readout, Slider, View, evenly
from study.language import Phrase, tr
from study.plot import Plot, Series

SHRINKAGES = evenly(0, 1, 0.1)
SLIDERS = [
    Slider("assets", Phrase("Assets", "资产数"), [10, 25, 50, 100, 150, 200], start=100),
    Slider("days", Phrase("Days", "天数"), [60, 125, 250, 500, 1000], start=250),
    Slider(
        "factor",
        Phrase("Factor's share", "因子占比"),
        [0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3],
        start=0,
    ),
    Slider("shrinkage", Phrase("Shrinkage δ", "收缩权重 δ"), SHRINKAGES, start=0),
]
TALLEST = 4


def market(assets: int, days: int, factor: float) -> tuple[np.ndarray, np.ndarray]:
    """Returns of variance 1, and their true correlation matrix.

    The factor's share of an asset's variance runs from 0 to twice `factor`. Were it the same for
    all, equal weights would be the best, and full shrinkage would always win.
    """
    shares = np.linspace(0, 2 * factor, assets)
    drawn = np.random.default_rng(2).normal(size=(days, assets + 1))
    returns = drawn[:, :1] * np.sqrt(shares) + drawn[:, 1:] * np.sqrt(1 - shares)
    return returns, np.sqrt(np.outer(shares, shares)) + np.diag(1 - shares)


def risks(values: np.ndarray, vectors: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The promised and true risks of the portfolio that trusts these eigenvalues and vectors."""
    unscaled = vectors @ (vectors.sum(axis=0) / values)
    weights = unscaled / unscaled.sum()
    return float(unscaled.sum() ** -0.5), float(np.sqrt(weights @ truth @ weights))


def observe(assets: float, days: float, factor: float, shrinkage: float) -> View:
    returns, truth = market(int(assets), int(days), factor)
    values, vectors = np.linalg.eigh(np.corrcoef(returns, rowvar=False))
    true_values, true_vectors = np.linalg.eigh(truth)
    best, _ = risks(true_values, true_vectors, truth)
    shrunk = {delta: (1 - delta) * values.clip(0) + delta for delta in SHRINKAGES}
    invertible = [delta for delta in SHRINKAGES if delta > 0 or assets < days]
    curves = {delta: np.divide(risks(shrunk[delta], vectors, truth), best) for delta in invertible}
    promised, real = np.transpose(list(curves.values()))
    now = curves[shrinkage].tolist() if shrinkage in curves else []
    shown, ranks = shrunk[shrinkage][::-1], np.arange(1, assets + 1)
    return View(
        plots=[
            Plot(
                tr("Eigenvalues", "特征值"),
                [
                    Series(tr("estimated", "估计值"), ranks, shown),
                    Series(tr("true", "真值"), ranks, true_values[::-1]),
                ],
                tr("largest first", "从大到小"),
                y_range=(0, TALLEST),
            ),
            Plot(
                tr("Risk ÷ least possible", "风险 ÷ 理论最小值"),
                [
                    Series(tr("true", "实际"), invertible, real, colour=1),
                    Series(tr("promised", "预估"), invertible, promised, colour=0),
                    Series("", [shrinkage] * len(now), now, "points"),
                ],
                "δ",
                x_range=(0, 1),
                y_range=(0, max(2, np.ceil(real.max()))),
            ),
        ],
        readouts=[
            Readout(tr("Top eigenvalue", "最大特征值"), shown[0], ".2f"),
            Readout(tr("True top", "其真值"), true_values[-1], ".2f"),
            Readout(tr("Noise edge", "噪声上端"), (1 + np.sqrt(assets / days)) ** 2, ".2f"),
            Readout(tr("Smallest", "最小特征值"), shown[-1], ".2f"),
            Readout(tr("Promised risk", "预估风险"), now[0] if now else None, ".2f"),
            Readout(tr("True risk", "实际风险"), now[1] if now else None, ".2f"),
        ],
        remark=""
        if now
        else tr("Too few days: the matrix has no inverse.", "天数太少，矩阵不可逆。"),
    )
