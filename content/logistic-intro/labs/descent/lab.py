"""Gradient descent on the two students, with their features raw and standardised."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from study.course.lab import Readout, Slider, Table, View
from study.language import Phrase, tr
from study.plot import Plot, Series

RATES = [0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
STEPS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 150, 200, 300, 500, 1000, 2000, 5000]
SLIDERS = [
    Slider("rate", Phrase("Learning rate", "学习率"), RATES, start=0.1),
    Slider("steps", Phrase("Steps", "步数"), STEPS, start=30),
]

RAW = np.array([[8.0, 110.0], [5.0, 90.0]])
SCALED = (RAW - RAW.mean(axis=0)) / RAW.std(axis=0)
ADMITTED = np.array([1.0, 0.0])


class Run(NamedTuple):
    losses: NDArray[np.float64]  # at the start, then after each step
    probabilities: NDArray[np.float64]

    @property
    def steps_uphill(self) -> int:
        return int(np.sum(np.diff(self.losses) > 1e-12))


def descend(features: NDArray[np.float64], rate: float, steps: int) -> Run:
    design = np.column_stack([np.ones(len(features)), features])
    theta = np.zeros(design.shape[1])
    scores = np.empty((steps + 1, len(design)))
    for step in range(steps + 1):
        scores[step] = z = design @ theta
        p = np.exp(-np.logaddexp(0, -z))
        theta -= rate * design.T @ (p - ADMITTED) / len(design)
    # This form of the loss subtracts nothing, so a tiny loss keeps its digits.
    return Run(np.logaddexp(0, (1 - 2 * ADMITTED) * scores).mean(axis=1), p)


def observe(rate: float, steps: int) -> View:
    runs = {
        tr("raw", "原始"): descend(RAW, rate, steps),
        tr("scaled", "标准化"): descend(SCALED, rate, steps),
    }
    raw, scaled = runs.values()
    return View(
        plots=[
            loss_plot(tr("Loss, raw features", "损失：原始特征"), raw, colour=1),
            loss_plot(tr("Loss, scaled features", "损失：标准化特征"), scaled, colour=0),
        ],
        readouts=[
            readout
            for name, run in runs.items()
            for readout in (
                Readout(tr(f"Last loss, {name}", f"{name}：最终损失"), run.losses[-1], ".4g"),
                Readout(tr(f"Peak loss, {name}", f"{name}：最高损失"), run.losses.max(), ".4g"),
                Readout(tr(f"Steps uphill, {name}", f"{name}：上升步数"), run.steps_uphill, ",.0f"),
            )
        ],
        table=Table(
            tr("Fitted p", "拟合概率"),
            list(runs),
            [
                [student, *(f"{run.probabilities[row]:.3f}" for run in runs.values())]
                for row, student in enumerate([tr("admitted", "已录取"), tr("rejected", "未录取")])
            ],
        ),
    )


def loss_plot(title: str, run: Run, colour: int) -> Plot:
    steps = np.arange(len(run.losses), dtype=float).tolist()
    start = float(run.losses[0])
    return Plot(
        title,
        [
            Series("", steps, run.losses.tolist(), colour=colour),
            Series("", [0, steps[-1]], [start, start], "guide"),
        ],
        tr("steps", "步数"),
        # The axis starts at zero, so that a tiny fall in the loss does not look large.
        y_range=(0, max(0.8, float(run.losses.max()))),
    )
