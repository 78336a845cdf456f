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


@check(messages)
def separable_data(trial: Trial) -> None:
    Z, y = data.NOTES_Z, data.SEPARABLE_Y
    thetas = [trial.call(gd, Z, y, 0.1, steps)[0] for steps in STEPS]
    norms = [float(np.linalg.norm(theta)) for theta in thetas]
    ends = [float(trial.call(loss_grad, Z, y, theta)[0]) for theta in thetas]
    steps, norm, loss = messages.text("steps"), messages.text("norm"), messages.text("loss")
    trial.table = [
        (steps, norm, loss),
        *((f"{k:,}", f"{a:.4f}", f"{b:.5f}") for k, a, b in zip(STEPS, norms, ends, strict=True)),
    ]
    trial.plots = [
        Plot(title, [Series("", list(map(float, STEPS)), values)], x_label=steps, log_x=True)
        for title, values in ((norm, norms), (loss, ends))
        if np.isfinite(values).all()
    ]
    trial.expect(
        (np.diff(norms) > 0).all() and (np.diff(ends) < 0).all(),
        messages.text("keeps-growing"),
        tried=messages.text("the-points")
        + f", y = (x > 0), rate = 0.1, steps = {show(list(STEPS))}",
        expected=messages.text("at-each-run"),
        got=f"{norm} {norms[0]:.4f} → {norms[-1]:.4f}, {loss} {ends[0]:.5f} → {ends[-1]:.5f}",
    )
