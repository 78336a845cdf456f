import numpy as np

from study.grading.checks import Function, Phrase, Pitfall, Probe, Trial, borrow

data = borrow(__file__, "../../../shared/data.py")
losses = borrow(__file__, "../../../shared/losses.py")
cut_offs = borrow(__file__, "../../../shared/cut_offs.py")
right = borrow(__file__, "reference.py").logistic_hessian

# The largest features that the task allows. Their squares magnify any floor under p(1 - p).
LARGE_Z = data.with_intercept([-200, 200])

ROW_WEIGHTS = Pitfall(
    "wrong-curvature",
    "The form is right, but the rows have the wrong weights. How fast does a row's probability "
    "change with its logit?",
    "形式对了，但各行的权重不对。一行的概率随它的 logit 变化得有多快？",
    "hessian-form",
)
DIAGONAL_ONLY = Pitfall(
    "diagonal-only",
    "Your Hessian is zero off the diagonal. Does moving one coefficient leave the gradient of "
    "the others as it was?",
    "你的 Hessian 在对角线之外全是零。改变一个系数，其他系数的梯度真的不变吗？",
    "hessian-form",
)
ROWS_BY_ROWS = Pitfall(
    "wrong-shape",
    "Your matrix has a row for each row of the data. A Hessian has one for each coefficient: "
    "which axis should the product sum over?",
    "你的矩阵是每个样本占一行，而 Hessian 应是每个系数占一行。矩阵乘法该对哪个轴求和？",
    "hessian-form",
)
FLOORED = Pitfall(
    "clipped",
    "At logits of ±1000 the loss is flat, yet your Hessian still shows a curvature of "
    "{curvature}. Is a clip or an epsilon holding it up?",
    "logit 为 ±1000 时损失已经是平的，你的 Hessian 却仍有 {curvature} 的曲率。"
    "是不是截断或 epsilon 把它垫高了？",
    "clipping-hides",
)

hessian = Function(
    right,
    lambda rng, rows: data.ordinary(rng, rows)[::2],
    returns=(Phrase("Hessian", "Hessian 矩阵"),),
    mean=True,
    card="hessian-form",
    cards=losses.CARDS | {"sign-flipped": "hessian-form"},
)


@hessian.check("At zeros, by hand", "手算全零处的值")
def by_hand(trial: Trial) -> None:
    trial.compare(hessian, data.with_intercept([1, 3]), np.zeros(2))


@hessian.check("Awkward sizes", "特殊的形状")
def awkward_data(trial: Trial) -> None:
    for Z, _, theta in data.awkward():
        trial.compare(hessian, Z, theta)


@hessian.check("Logits up to ±1000", "±1000 以内的 logit", extreme=True)
def extreme_logits(trial: Trial) -> None:
    for logit in data.LARGE_LOGITS:
        trial.compare(hessian, data.PAIR_Z, np.array([0.0, logit]))
    trial.compare(hessian, data.with_intercept([-10, 0.01, 10]), np.array([0.0, 100.0]))
    for slope in 5.0, 0.5:
        trial.compare(hessian, LARGE_Z, np.array([0.0, slope]))


cut_offs.add_sweep(
    hessian, lambda z: [(data.with_intercept([0]), np.array([sign * z, 0])) for sign in (1, -1)]
)


@hessian.symptom(FLOORED, edge=True)
def keeps_some_curvature(probe: Probe) -> object:
    mild, large, larger = (probe(LARGE_Z, np.array([0.0, slope])) for slope in (0.005, 4.5, 5))
    # A ridge on the diagonal would not grow with the feature.
    floored = np.allclose(large, larger, atol=0) and abs(large[1, 1]) > 10 * abs(large[0, 0]) > 0
    matters = 1e-8 < abs(large[1, 1]) < 0.1 * abs(mild[1, 1])
    return floored and matters and {"curvature": large[1, 1]}


@hessian.symptom(losses.HIDDEN_PENALTY)
def adds_to_the_diagonal(probe: Probe) -> bool:
    """Right up to a factor, but for the same amount on each slope, even one that is idle."""
    case = data.with_intercept([1, 2, 4, -1, 3], np.zeros(5)), np.zeros(3)
    got, true = probe(*case), probe.expected(*case)
    surplus = (got * true[0, 1] / got[0, 1] - true)[1:, 1:]
    return surplus[1, 1] > 1e-9 and np.allclose(surplus / surplus[1, 1], np.eye(2), atol=1e-3)


@hessian.symptom(losses.EXTRA_INTERCEPT)
def takes_a_longer_theta(probe: Probe) -> bool:
    Z = data.with_intercept([1, 2, 4, 5])
    return losses.has_intercept_twice(probe(Z, np.zeros(3)), right(Z, np.zeros(2)))


@hessian.symptom(losses.EXTRA_INTERCEPT)
def gives_a_larger_matrix(probe: Probe) -> bool:
    case = data.with_intercept([1, 2, 4, 5]), np.zeros(2)
    return losses.has_intercept_twice(probe(*case), right(*case))


@hessian.wrong(
    unweighted=ROW_WEIGHTS,
    by_p=ROW_WEIGHTS,
    by_complement=ROW_WEIGHTS,
    by_logit=ROW_WEIGHTS,
    squared=ROW_WEIGHTS,
    pooled=ROW_WEIGHTS,
    diagonal=DIAGONAL_ONLY,
    transposed=ROWS_BY_ROWS,
)
def flawed(Z: np.ndarray, theta: np.ndarray, **on: bool) -> np.ndarray:
    z = Z @ theta
    p = losses.sigmoid(z)
    weights = {
        "unweighted": np.ones(len(Z)),
        "by_p": p,
        "by_complement": 1 - p,
        "by_logit": z * (1 - z),
        "squared": (p * (1 - p)) ** 2,
        "pooled": np.full(len(Z), np.mean(p * (1 - p))),
    }
    weighted = Z * next((weights[name] for name in on if name in weights), p * (1 - p))[:, None]
    product = (weighted @ Z.T if "transposed" in on else Z.T @ weighted) / len(Z)
    return np.diag(np.diag(product)) if "diagonal" in on else product


@hessian.wrong("clipped")
def clipped(Z: np.ndarray, theta: np.ndarray) -> np.ndarray:
    p = np.clip(losses.sigmoid(Z @ theta), 1e-7, 1 - 1e-7)
    return (Z.T * (p * (1 - p))) @ Z / len(Z)


@hessian.wrong("hidden-penalty")
def with_jitter(Z: np.ndarray, theta: np.ndarray) -> np.ndarray:
    return right(Z, theta) + 1e-6 * np.eye(len(theta))
