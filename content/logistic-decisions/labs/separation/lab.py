"""On separable labels the loss has no minimum; overlap or a penalty gives it one."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from study.course.lab import Readout, Slider, View
from study.language import Phrase, tr
from study.plot import Plot, Series

Vector = NDArray[np.float64]

# The rows whose labels are flipped, in turn. All five give the chapter's recorded run.
FLIPS = [7, 11, 6, 13, 5]
STEPS = [1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500]
STEPS += [1000, 2000, 3000, 5000, 10_000, 20_000, 30_000, 50_000, 100_000]
PENALTIES = [0, 0.001, 0.003, 0.01, 0.03, 0.05, 0.1, 0.3, 1]
SLIDERS = [
    Slider("steps", Phrase("Steps", "步数"), STEPS, start=300),
    Slider("overlap", Phrase("Overlap", "类别重叠"), range(len(FLIPS) + 1), start=0),
    Slider("penalty", Phrase("Penalty λ", "惩罚 λ"), PENALTIES, start=0),
]

RATE = 0.1
X = np.linspace(-2, 2, 20)
Z = np.column_stack([np.ones(len(X)), X])
PENALISED = np.array([0.0, 1.0])  # the slope, and not the intercept


def labels(overlap: int) -> Vector:
    y = (X > 0).astype(np.float64)
    y[FLIPS[:overlap]] = 1 - y[FLIPS[:overlap]]
    return y


def probability(z: Vector) -> Vector:
    return np.asarray(1 / (1 + np.exp(-z)))


def gradient(theta: Vector, y: Vector, penalty: float) -> Vector:
    return np.asarray((probability(Z @ theta) - y) @ Z / len(y) + penalty * PENALISED * theta)


@cache
def descend(steps: int, overlap: int, penalty: float) -> Vector:
    """Returns theta after `steps` steps, resuming from the slider's previous stop."""
    done = max((stop for stop in STEPS if stop < steps), default=0)
    theta = descend(done, overlap, penalty) if done else np.zeros(2)
    y = labels(overlap)
    for _ in range(steps - done):
        step = RATE * gradient(theta, y, penalty)
        if step @ step < 1e-30:  # Converged: the step is as small as its rounding error.
            break
        theta = theta - step
    return theta


def optimum(y: Vector, penalty: float) -> Vector | None:
    """Finds the best theta by Newton's method, or returns None if there is no finite one."""
    if penalty == 0 and X[y == 0].max() < X[y == 1].min():
        return None
    theta = np.zeros(2)
    for _ in range(25):
        p = probability(Z @ theta)
        hessian = Z.T * (p * (1 - p)) @ Z / len(y) + penalty * np.diag(PENALISED)
        theta -= np.linalg.solve(hessian, gradient(theta, y, penalty))
    return theta


def observe(steps: int, overlap: int, penalty: float) -> View:
    y = labels(overlap)
    stops = [stop for stop in STEPS if stop <= steps]
    path = np.array([descend(stop, overlap, penalty) for stop in stops])
    norms = np.linalg.norm(path, axis=1)
    losses = np.logaddexp(0, (1 - 2 * y) * (path @ Z.T)).mean(axis=1)
    best = optimum(y, penalty)
    best_norm = None if best is None else float(np.linalg.norm(best))
    norm_label, loss_label = tr("Norm ‖θ‖", "范数 ‖θ‖"), tr("Loss", "损失")
    return View(
        plots=[
            history(norm_label, stops, norms, top=25, limit=best_norm),
            history(loss_label, stops, losses, top=0.8, limit=None),
            fit(path[-1], y),
        ],
        readouts=[
            Readout(norm_label, norms[-1], ".4f"),
            Readout(tr("Norm at the optimum", "最优解的范数"), best_norm, ".4f"),
            Readout(tr("Loss without penalty", "损失（不含惩罚）"), losses[-1], ".5f"),
            Readout(tr("Slope", "斜率"), path[-1, 1], ".4f"),
            Readout(tr("Accuracy", "准确率"), np.mean((Z @ path[-1] >= 0) == y), ".0%"),
        ],
        remark=remark(overlap, penalty),
    )


def history(title: str, stops: list[int], values: Vector, top: float, limit: float | None) -> Plot:
    series = [
        Series("", [*stops], values.tolist()),
        Series("", [stops[-1]], [values[-1]], "points"),
    ]
    if limit is not None:
        series.append(Series("", [1, STEPS[-1]], [limit, limit], "guide"))
    return Plot(title, series, tr("steps", "步数"), (1, STEPS[-1]), (0, top), log_x=True)


def fit(theta: Vector, y: Vector) -> Plot:
    grid = np.linspace(-2, 2, 161)
    curve = Series("", grid.tolist(), probability(theta[0] + theta[1] * grid).tolist())
    data = Series("", X.tolist(), y.tolist(), "points", colour=2)
    return Plot(tr("Fit", "拟合"), [curve, data], "x", y_range=(0, 1))


def remark(overlap: int, penalty: float) -> str:
    if overlap:
        return tr(
            "The classes overlap, so a finite optimum exists and the norm levels off.",
            "两类有重叠，存在有限的最优解，范数会趋于平稳。",
        )
    if penalty:
        return tr(
            "Still separable. The penalty, not the data, decides where the norm stops.",
            "数据仍然可分。范数停在哪里，由惩罚而不是由数据决定。",
        )
    return tr(
        "Separable, with no penalty: a steeper curve always has a lower loss.",
        "完全可分且无惩罚：曲线越陡，损失越低。",
    )
