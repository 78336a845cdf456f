import numpy as np

from study.grading.checks import Trial, borrow, check, show, tr
from study.plot import Plot, Series

data = borrow(__file__, "../../../shared/data.py")
losses = borrow(__file__, "../../../shared/losses.py")

loss_grad = borrow(__file__, "../loss-grad/checks.py").loss_grad
gd = borrow(__file__, "../gradient-descent/checks.py").gd
difference = borrow(
    __file__, "../../../loss-and-optimisation/exercises/gradcheck/checks.py"
).difference

STEPS = (3, 10, 30, 100, 300, 1000, 3000)


@check("Your gradient against your own differences", "用你自己的差分检查梯度")
def own_gradient_check(trial: Trial) -> None:
    Z, y, theta = data.ordinary(trial.rng, 40)
    _, grad = trial.call(loss_grad, Z, y, theta)

    def your_loss(at: np.ndarray) -> float:
        return float(trial.call(loss_grad, Z, y, np.array(at, dtype=float))[0])

    losses.compare_gradients(trial, grad, trial.call(difference, your_loss, theta), theta)


@check("Separable data: the norm grows as the loss falls", "可分数据：范数增长，损失下降")
def separable_data(trial: Trial) -> None:
    Z, y = data.NOTES_Z, data.SEPARABLE_Y
    thetas = [trial.call(gd, Z, y, 0.1, steps)[0] for steps in STEPS]
    norms = [float(np.linalg.norm(theta)) for theta in thetas]
    ends = [float(trial.call(loss_grad, Z, y, theta)[0]) for theta in thetas]
    steps, norm, loss = tr("steps", "步数"), tr("norm of theta", "theta 的范数"), tr("loss", "损失")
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
        tr(
            "On separable data the norm should keep growing, and the loss keep falling.",
            "在可分数据上，范数应当持续增长，损失应当持续下降。",
        ),
        tried=tr("20 points on [-2, 2]", "[-2, 2] 上的 20 个点")
        + f", y = (x > 0), rate = 0.1, steps = {show(list(STEPS))}",
        expected=tr(
            "at each run, a larger norm and a smaller loss", "范数一次比一次大，损失一次比一次小"
        ),
        got=f"{norm} {norms[0]:.4f} → {norms[-1]:.4f}, {loss} {ends[0]:.5f} → {ends[-1]:.5f}",
    )
