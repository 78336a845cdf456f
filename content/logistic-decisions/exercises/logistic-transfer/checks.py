import numpy as np

from study.grading.checks import Messages, Trial, borrow, check, show
from study.plot import Plot, Series

from ....shared import data, losses

messages = Messages(__file__)

loss_grad = borrow(__file__, "../loss-grad/checks.py").loss_grad
gd = borrow(__file__, "../gradient-descent/checks.py").gd
difference = borrow(
    __file__, "../../../loss-and-optimisation/exercises/gradcheck/checks.py"
).difference

STEPS = (3, 10, 30, 100, 300, 1000, 3000)


@check(messages)
def own_gradient_check(trial: Trial) -> None:
    Z, y, theta = data.ordinary(trial.rng, 40)
    _, grad = trial.call(loss_grad, Z, y, theta)

    def your_loss(at: np.ndarray) -> float:
        return float(trial.call(loss_grad, Z, y, np.array(at, dtype=float))[0])

    losses.compare_gradients(trial, grad, trial.call(difference, your_loss, theta), theta)


def run(trial: Trial, y: np.ndarray) -> tuple[list[float], list[float]]:
    """The norm of the learner's theta, and their loss there, after each number of steps."""
    Z = data.NOTES_Z
    thetas = [trial.call(gd, Z, y, 0.1, steps, shapes=[(2,), (steps,)])[0] for steps in STEPS]
    norms = [float(np.linalg.norm(theta)) for theta in thetas]
    return norms, [float(trial.call(loss_grad, Z, y, theta)[0]) for theta in thetas]


def plot(title: str, separable: list[float], mixed: list[float]) -> Plot:
    """Both runs, each with its last value in the legend."""
    series = [
        Series(f"{messages.text(name)} {values[-1]:.3g}", list(map(float, STEPS)), values)
        for name, values in (("separable", separable), ("mixed", mixed))
    ]
    heights = 0, max(*separable, *mixed)
    return Plot(title, series, x_label=messages.text("steps"), y_range=heights, log_x=True)


@check(messages)
def separable_data(trial: Trial) -> None:
    # The separable run comes last, since the debugger repeats the last call.
    mixed_norms, mixed_ends = run(trial, data.NOTES_Y)
    norms, ends = run(trial, data.SEPARABLE_Y)
    norm, loss = messages.text("norm"), messages.text("loss")
    rows = zip(STEPS, norms, ends, mixed_norms, mixed_ends, strict=True)
    trial.table = [
        list(map(messages.text, ("steps", "separable-norm", "loss", "mixed-norm", "loss"))),
        *((f"{steps:,}", *(f"{value:.4f}" for value in values)) for steps, *values in rows),
    ]
    trial.plots = [
        plot(title, separable, mixed)
        for title, separable, mixed in ((norm, norms, mixed_norms), (loss, ends, mixed_ends))
        if np.isfinite([separable, mixed]).all()
    ]
    trial.expect(
        (np.diff(norms) > 0).all() and (np.diff(ends) < 0).all(),
        messages.text("keeps-growing"),
        tried=messages.text("the-points")
        + f", y = (x > 0), rate = 0.1, steps = {show(list(STEPS))}",
        expected=messages.text("at-each-run"),
        got=f"{norm} {norms[0]:.4f} → {norms[-1]:.4f}, {loss} {ends[0]:.5f} → {ends[-1]:.5f}",
    )
