"""The ways to get a logistic loss or its gradient wrong, shared by the exercises that have one."""

from collections.abc import Callable, Iterator

import numpy as np

from study.grading.checks import Arguments, Function, Pitfall, Probe, Trial, borrow, show, tr

data = borrow(__file__, "data.py")
cut_offs = borrow(__file__, "cut_offs.py")
gradcheck = borrow(__file__, "../loss-and-optimisation/exercises/gradcheck/reference.py")

# What teaches the mistakes that the grader knows by itself.
CARDS = {
    "sum-not-mean": "mean-loss",
    "wrong-divisor": "mean-loss",
    "sign-flipped": "nll-sign",
    "overflow": "stable-loss",
    "wrong-shape": "broadcast-trap",
    "changes-input": "in-place-update",
    "not-repeatable": "in-place-update",
}

CLIPPED = Pitfall(
    "clipped",
    "A confidently wrong row should cost about its logit, yet logits of 900 and 1000 both give "
    "a loss of {loss}. A clip or an epsilon hides the overflow and changes the answer. Can the "
    "loss be computed straight from the logit?",
    "一个错得很有把握的样本，损失应约等于它的 logit，"
    "可 logit 为 900 和 1000 时你的损失都是 {loss}。"
    "截断或加 epsilon 只是掩盖了溢出，还改变了答案。能否直接由 logit 算出损失？",
    "clipping-hides",
)
CLIPPED_GRADIENT = Pitfall(
    "clipped",
    "Rows that are right with a logit of 1000 still pull on your gradient. Is a clip or an "
    "epsilon keeping p away from 0 and 1?",
    "logit 达到 1000 且分类正确的样本，仍然对你的梯度有贡献。"
    "是不是截断或 epsilon 让 p 到不了 0 和 1？",
    "clipping-hides",
)
MISSING_TERM = Pitfall(
    "missing-term",
    "Only the rows of one class count in your {result}. What should a row of the other class "
    "pay for a bad prediction?",
    "你的{result}只计入了其中一类样本。另一类样本预测错了，该付出什么代价？",
    "bce-two-terms",
    hides=("ignores-argument",),
)
EXTRA_DERIVATIVE = Pitfall(
    "extra-derivative",
    "Each row's gradient carries an extra factor p(1 - p). Differentiate the loss with respect "
    "to the logit once more: what does the sigmoid's derivative cancel against?",
    "每一行的梯度都多乘了 p(1 - p)。请再对 logit 求一次导：sigmoid 的导数和什么约掉了？",
    "gradient-form",
)
EXTRA_INTERCEPT = Pitfall(
    "extra-intercept",
    "Your code works with one coefficient more than Z has columns. Look at Z's first column: "
    "what is it there for?",
    "你的代码用到的系数比 Z 的列数多一个。看看 Z 的第一列：它是做什么用的？",
    "intercept-column",
    hides=("wrong-shape",),
)
HIDDEN_PENALTY = Pitfall(
    "hidden-penalty",
    "Something pulls the coefficients towards zero or holds them back: a penalty, a decay or a "
    "cap. None was asked for, and it changes the problem being solved.",
    "有什么在把系数往零拉，或者限制了它的大小：惩罚项、权重衰减或上限。题目没有要求这样做，它改变了要解的问题。",
    "no-finite-optimum",
)
BROADCAST = Pitfall(
    "wrong-shape",
    "Your {result} pairs every label with every prediction. What shape comes of combining "
    "(n, 1) with (n,)?",
    "你的{result}把每个标签和每个预测都配了一次对。(n, 1) 与 (n,) 运算，结果是什么形状？",
    "broadcast-trap",
)
LOGIT_NEGATED = Pitfall(
    "sign-flipped",
    "Your {result} is the one for the opposite logits. Should a large logit mean a probability "
    "near 1, or near 0?",
    "你的{result}对应的是符号相反的 logit。logit 很大时，概率该接近 1 还是 0？",
    "sigmoid-value",
)
ROW_SWITCHES = {
    "positives_only": MISSING_TERM,
    "negatives_only": MISSING_TERM,
    "squashed": EXTRA_DERIVATIVE,
    "negated": LOGIT_NEGATED,
}


def sigmoid(z: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -z))


def per_row(
    z: np.ndarray,
    y: np.ndarray,
    positives_only: bool = False,
    negatives_only: bool = False,
    squashed: bool = False,
    negated: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's loss and its derivative in the logit, with the mistakes of ROW_SWITCHES."""
    z = -z if negated else z
    p = sigmoid(z)
    counts = y if positives_only else 1 - y if negatives_only else 1
    return counts * (np.logaddexp(0, z) - y * z), counts * (p - y) * (
        p * (1 - p) if squashed else 1
    )


def plateau(loss_at: Callable[[float], float]) -> dict[str, float] | None:
    """Does the loss of a wrong row climb with the logit at first, and then stop?"""
    two, three, four, large, larger = (float(loss_at(z)) for z in (2, 3, 4, 900, 1000))
    climbs = abs(four - three) > 0.85 * abs(three - two) > 0
    flat = np.isfinite(large) and abs(larger - large) <= 1e-9 * abs(large)
    return {"loss": larger} if climbs and flat else None


def has_intercept_twice(got: np.ndarray, right: np.ndarray) -> bool:
    """Is it, up to a factor, the right gradient or Hessian of a Z with a second column of ones?"""
    places = (np.ix_(*[order] * right.ndim) for order in ([0, 0, 1], [0, 1, 0]))
    return any(np.allclose(got / got.flat[0], right[at] / right.flat[0]) for at in places)


def has_a_penalty(probe: Probe, *settings: float) -> bool:
    """Is it right, up to a factor, but for a term that grows with theta whatever the data?"""

    def surplus(x: list[float], y: list[int]) -> np.ndarray:
        # The last feature is always 0, so its slope can be huge without moving a logit.
        rows = data.with_intercept(x, np.zeros(len(x))), np.array(y)
        (loss, grad), (right_loss, right_grad), got, right = (
            answer(*rows, theta, *settings)
            for theta in (np.zeros(3), np.array([0.3, -0.7, 1000]))
            for answer in (probe, probe.expected)
        )
        return np.append(
            got[0] * right_loss / loss - right[0], got[1] * right_grad[1] / grad[1] - right[1]
        )

    one = surplus([-1, 0.5, 2, 3, 1], [0, 1, 1, 0, 1])
    other = surplus([2, -2, 1, 0, -1.5], [1, 0, 0, 0, 1])
    grows = one[0] > 1e-9 or 1e-10 < one[-1] < 990
    return bool(grows and np.allclose(one, other, rtol=1e-6, atol=1e-5 * np.abs(one).max()))


def compare_gradients(
    trial: Trial, grad: np.ndarray, numerical: np.ndarray, theta: np.ndarray
) -> None:
    gaps = np.abs(grad - numerical)
    errors = gaps / np.maximum(np.maximum(np.abs(grad), np.abs(numerical)), 1e-300)
    # The differences have an error of their own, and a figure for that would only mislead.
    agrees = gaps <= 1e-6
    verdicts = [
        tr("negligible", "可忽略") if agrees[j] else f"{errors[j]:.1e}" for j in range(len(theta))
    ]
    trial.table = [
        (
            "",
            tr("your gradient", "你的梯度"),
            tr("numerical", "数值梯度"),
            tr("relative error", "相对误差"),
        ),
        *(
            (f"theta[{j}]", f"{grad[j]:.6f}", f"{numerical[j]:.6f}", verdicts[j])
            for j in range(len(theta))
        ),
    ]
    trial.expect(
        agrees.all(),
        tr(
            f"Your gradient and the central differences are up to {gaps.max():.3g} apart.",
            f"你的梯度与中心差分最多相差 {gaps.max():.3g}。",
        ),
        tried=tr("random rows", "随机数据") + f", theta = {show(theta)}",
        expected=show(numerical),
        got=show(grad),
    )


def add_loss_checks(function: Function, *settings: float) -> None:
    """For any `f(Z, y, theta, *settings) -> (loss, grad)`."""

    @function.check("Gradient check", "检查梯度")
    def gradient_check(trial: Trial) -> None:
        Z, y, theta = data.ordinary(trial.rng, 40)
        _, grad = trial.call(function, Z, y, theta, *settings)
        differences = gradcheck.finite_difference(
            lambda t: function.reference(Z, y, t, *settings)[0], theta
        )
        compare_gradients(trial, grad, differences, theta)

    @function.check("Awkward sizes and labels", "特殊的形状与标签")
    def awkward_data(trial: Trial) -> None:
        for case in data.awkward():
            trial.compare(function, *case, *settings)

    @function.check("Logits up to ±1000", "±1000 以内的 logit", extreme=True)
    def extreme_logits(trial: Trial) -> None:
        for case in data.extreme():
            trial.compare(function, *case, *settings)

    def single_rows(logit: float) -> Iterator[Arguments]:
        # The logit is all intercept, so that no penalty is added to the loss.
        for label, sign in (1, 1), (0, -1), (0, 1), (1, -1):
            yield (
                data.with_intercept([0]),
                np.array([label]),
                np.array([sign * logit, 0]),
                *settings,
            )

    cut_offs.add_sweep(function, single_rows)

    @function.symptom(CLIPPED)
    def stops_climbing(probe: Probe) -> object:
        def wrong_rows(label: int) -> Callable[[float], float]:
            y, theta = np.array([label, label]), np.array([0.0, 1 - 2 * label])
            return lambda z: probe(data.with_intercept([z, z]), y, theta, *settings)[0]

        return plateau(wrong_rows(0)) or plateau(wrong_rows(1))

    @function.symptom(CLIPPED_GRADIENT, edge=True)
    def keeps_pushing(probe: Probe) -> bool:
        def slope_at(z: float) -> float:
            Z = data.with_intercept([-z, z])
            return probe(Z, data.PAIR_Y, np.array([0.0, 1.0]), *settings)[1][1]

        # What is left of p - y. In a difference, a penalty's gradient drops out.
        near, far = (abs(slope_at(z + 100) - slope_at(z)) / 100 for z in (700, 900))
        return bool(1e-11 < far < 0.02 and np.isclose(near, far, rtol=1e-4, atol=0))

    @function.symptom(EXTRA_INTERCEPT)
    def takes_a_longer_theta(probe: Probe) -> bool:
        Z, y = data.NOTES_Z, data.NOTES_Y
        right = function.reference(Z, y, np.zeros(2), *settings)[1]
        return has_intercept_twice(probe(Z, y, np.zeros(3), *settings)[1], right)
