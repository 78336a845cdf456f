from collections.abc import Iterator

import numpy as np

from study.grading.checks import Function, Phrase, Pitfall, Probe, Trial, borrow, tr

data = borrow(__file__, "../../../shared/data.py")
losses = borrow(__file__, "../../../shared/losses.py")
roc_auc = borrow(__file__, "../ranking/reference.py").roc_auc
right = borrow(__file__, "reference.py").platt_scale

Scored = tuple[np.ndarray, np.ndarray, np.ndarray]

LEAK = Pitfall(
    "fits-on-test",
    "Changing only the test labels changes your probabilities. What is left to measure them on, "
    "once they have seen those labels?",
    "只改动测试集的标签，你的概率就变了。校准时看过了这些标签，还能拿什么来评价它？",
    "development-data",
)
SHRUNK = Pitfall(
    "hidden-penalty",
    "Your intercept fits, but your slope is held below the best one. Is there a penalty, such "
    "as a library's default, or are the labels smoothed?",
    "截距拟合好了，斜率却被压得低于最优值。是不是带了惩罚项（比如库的默认设置），或者对标签做了平滑？",
    "platt-scaling",
)
PULLED_IN = Pitfall(
    "hidden-penalty",
    "Your slope and intercept are both pulled towards 0, as by a penalty on their squares. The "
    "task asks for the least log loss, with nothing added.",
    "你的斜率和截距都被拉向了 0，就像惩罚了它们的平方。题目要求对数损失最小，不加任何别的项。",
    "platt-scaling",
)
UPHILL = Pitfall(
    "sign-flipped",
    "Your slope runs away to a large negative value, where the loss is worst. Does each step go "
    "with the gradient or against it?",
    "你的斜率跑到了很大的负值，那里的损失最差。每一步是顺着梯度走，还是逆着梯度走？",
    "descent-step",
)
NOT_CONVERGED = Pitfall(
    "not-converged",
    "Your steps head for the optimum, but end before they reach it. How large is the gradient "
    "when your loop ends?",
    "你的迭代方向是对的，但还没到最小值点就结束了。循环结束时，梯度还有多大？",
    "fixed-steps",
)
SOME_ROWS = Pitfall(
    "wrong-shape",
    "Your probabilities are right, but cover only the development rows or only the test rows. "
    "Which rows does the task ask for?",
    "你的概率是对的，但只包含开发集或只包含测试集。题目要求返回哪些样本的概率？",
    "platt-scaling",
)
NO_INTERCEPT = Pitfall(
    "missing-bias",
    "A score of 0 always gets a probability of 1/2 from you. Platt scaling fits two numbers: "
    "which one shifts the curve?",
    "得分为 0 时，你给出的概率总是 1/2。Platt 缩放要拟合两个数：哪一个负责平移曲线？",
    "platt-scaling",
)
COMPLEMENT = Pitfall(
    "sign-flipped",
    "You return the probability of class 0. Check the sign inside your sigmoid.",
    "你返回的是类别 0 的概率。请检查 sigmoid 里的符号。",
    "platt-scaling",
)


def as_if_drawn(logits: np.ndarray) -> np.ndarray:
    """Labels by a golden-ratio sequence, which is the same in every version of NumPy."""
    return (np.arange(len(logits)) * 0.6180339887 % 1 < losses.sigmoid(logits)).astype(int)


def overconfident() -> Scored:
    score = np.linspace(-2, 4, 60)
    return score, as_if_drawn(0.8 * score - 1.2), np.arange(60) % 3 > 0


def example(rng: np.random.Generator, rows: int) -> Scored:
    """The seed picks the test rows and the order. It leaves the development rows alone, because
    an optimiser that stops short on some data only would otherwise pass or fail by luck."""
    dev = 2 * rows // 3
    score = np.append(np.linspace(-2.5, 2.5, dev), rng.uniform(-5, 5, rows - dev).round(3))
    y = np.append(as_if_drawn(0.7 * score[:dev] + 0.5), rng.integers(2, size=rows - dev))
    order = rng.permutation(rows)
    return score[order], y[order], order < dev


platt = Function(
    right,
    example,
    returns=(Phrase("probability", "概率"),),
    sizes=(24, 33, 45),
    tolerance=1e-3,
    card="platt-scaling",
    cards={**losses.CARDS, "overflow": "sigmoid-overflow"},
)


@platt.check("An overconfident model", "过于自信的模型")
def overconfident_model(trial: Trial) -> None:
    trial.compare(platt, *overconfident())


@platt.check("The AUC stays and the log loss falls", "AUC 不变，对数损失下降")
def ranks_alike(trial: Trial) -> None:
    score, y, is_dev = overconfident()
    before, after = losses.sigmoid(score), trial.call(platt, score, y, is_dev)
    (auc, loss), (new_auc, new_loss) = (
        (roc_auc(y[~is_dev], p[~is_dev]), -np.log(np.where(y, p, 1 - p))[~is_dev].mean())
        for p in (before, after)
    )
    log_loss = tr("log loss", "对数损失")
    trial.table = [
        (tr("test rows", "测试集"), "AUC", log_loss),
        (tr("before", "校准前"), f"{auc:.4f}", f"{loss:.4f}"),
        (tr("after", "校准后"), f"{new_auc:.4f}", f"{new_loss:.4f}"),
    ]
    trial.expect(
        new_auc == auc and new_loss < loss,
        tr(
            "Calibration should keep the order of the scores, and lower the log loss.",
            "校准应当保持得分的顺序，并降低对数损失。",
        ),
        tried=tr("40 development rows and 20 test rows", "开发集 40 行，测试集 20 行"),
        expected=f"AUC = {auc:.4f}, {log_loss} < {loss:.4f}",
        got=f"AUC = {new_auc:.4f}, {log_loss} = {new_loss:.4f}",
    )


@platt.check("Test scores up to ±1000", "±1000 以内的测试集得分", extreme=True)
def extreme_scores(trial: Trial) -> None:
    score, y, is_dev = overconfident()
    # Mirrored, so that a fit kept from the first check is of no use.
    trial.compare(platt, -np.where(is_dev, score, 1000 * np.sign(score)), 1 - y, is_dev)
    # Logits from about -8 to 8, where a cut-off would still show.
    score[~is_dev] = np.append(np.linspace(-8.5, -4, 10), np.linspace(7, 11.5, 10))
    trial.compare(platt, score, y, is_dev)


@platt.symptom(LEAK)
def reads_test_labels(probe: Probe) -> bool:
    score, y, is_dev = overconfident()
    change = probe(score, y, is_dev) - probe(score, np.where(is_dev, y, 1 - y), is_dev)
    return bool(np.abs(change).max() > 1e-6)


@platt.symptom(UPHILL)
def climbs(probe: Probe) -> bool:
    """Certain and backwards on any data. A step that is merely too long lands on either side."""
    # Symmetric, so that it is the slope that runs away and not the intercept.
    score, y = np.array([-3.0, -2, -1, 1, 2, 3]), np.array([0, 0, 1, 0, 1, 1])
    answers = (probe(scale * score, y, np.ones(6, dtype=bool)) for scale in (0.3, 0.5, 1, 2))
    return all(p[0] > 1 - 1e-3 and p[-1] < 1e-3 for p in answers)


@platt.symptom(SOME_ROWS)
def leaves_rows_out(probe: Probe) -> bool:
    *_, is_dev = case = overconfident()
    got, true = probe(*case), right(*case)
    parts = true[is_dev], true[~is_dev]
    return any(got.shape == part.shape and np.allclose(got, part, atol=1e-3) for part in parts)


def line_of(p: np.ndarray, score: np.ndarray) -> np.ndarray:
    """The intercept and slope behind the probabilities, or nan if they are no such sigmoid."""
    Z, logits = data.with_intercept(score), np.log(p / (1 - p))
    theta = np.linalg.pinv(Z) @ logits
    return theta if np.allclose(Z @ theta, logits) else np.full(2, np.nan)


def stopping_point(probe: Probe, shift: float) -> tuple[np.ndarray, np.ndarray]:
    """The learner's intercept and slope for shifted scores, and the gradient left there."""
    score, y, _ = overconfident()
    p = probe(score + shift, y, np.ones(len(y), dtype=bool))
    return line_of(p, score + shift), data.with_intercept(score + shift).T @ (p - y) / len(y)


@platt.symptom(SHRUNK)
def slope_held_back(probe: Probe) -> bool:
    """An optimiser that merely stopped too soon would leave the intercept short as well."""
    return all(
        theta[1] > 0 and -0.3 < grad[1] < -1e-3 and abs(grad[0]) < 0.03 * abs(grad[1])
        for theta, grad in (stopping_point(probe, shift) for shift in (0, -1))
    )


@platt.symptom(PULLED_IN)
def balances_a_penalty(probe: Probe) -> bool:
    points = [stopping_point(probe, shift) for shift in (0, 0.5)]
    lams = np.concatenate([-grad / theta for theta, grad in points])
    return bool(lams[0] > 1e-4 and np.allclose(lams, lams[0], rtol=0.05))


@platt.symptom(NOT_CONVERGED)
def is_on_the_way(probe: Probe) -> bool:
    """Is it exactly where Newton's method, or descent at a usual rate, is after some step?"""
    cases = overconfident(), example(np.random.default_rng(0), 24)
    for score, y, is_dev in (case for case in cases if not probe.is_right(*case)):
        Z, p = data.with_intercept(score), probe(score, y, is_dev)
        if np.isnan(theta := line_of(p, score)).any():
            return False
        newton = (fitted(Z, y, is_dev, rounds=rounds) for rounds in (1, 2, 3))
        return any(np.allclose(p, early) for early in newton) or any(
            np.abs(thetas - theta).max(axis=1).min() < 1e-8
            for thetas in descents(Z[is_dev], y[is_dev])
        )
    return False


def descents(Z: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
    """After each step, a theta for each usual start and rate, on the mean or the summed loss."""
    usual = [1e-4, 1e-3, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1]
    rates = np.tile([*usual, *np.multiply(usual[:4], len(y))], 2)[:, None]
    thetas = np.repeat([[0.0, 0.0], [0.0, 1.0]], len(rates) // 2, axis=0)
    for _ in range(5000):
        thetas = thetas - rates * (1 / (1 + np.exp(-thetas @ Z.T)) - y) @ Z / len(y)
        yield thetas


def fitted(
    Z: np.ndarray, y: np.ndarray, is_dev: np.ndarray, lam: float = 0, rounds: int = 12
) -> np.ndarray:
    """By Newton's method, with the slope last."""
    theta, penalty = np.zeros(Z.shape[1]), lam * (np.arange(Z.shape[1]) == Z.shape[1] - 1)
    for _ in range(rounds):
        p = losses.sigmoid(Z @ theta)
        hessian = (Z.T * is_dev * p * (1 - p)) @ Z + np.diag(penalty)
        theta -= np.linalg.solve(hessian, Z.T @ (is_dev * (p - y)) + penalty * theta)
    return losses.sigmoid(Z @ theta)


@platt.wrong(NO_INTERCEPT)
def temperature_only(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return fitted(score[:, None], y, is_dev)


@platt.wrong(COMPLEMENT)
def other_class(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return 1 - right(score, y, is_dev)


@platt.wrong("hidden-penalty")
def library_default(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return fitted(data.with_intercept(score), y, is_dev, lam=1)


@platt.wrong("fits-on-test")
def on_every_row(score: np.ndarray, y: np.ndarray, is_dev: np.ndarray) -> np.ndarray:
    return right(score, y, is_dev | True)
